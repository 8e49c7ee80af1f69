#include "terminal/commands/records/question_summary.h"

#include "core/text/text.h"

namespace interlude::terminal {

QuestionSummary::QuestionSummary(const std::vector<interaction::Interaction>& open) {
  std::vector<json::OwnedText> views;
  for (const interaction::Interaction& question : open) {
    const SafeText server = safe_text(question.question.server);
    views.push_back(json::object_of({{"server", json::quote(server)},
                                     {"kind", json::quote(kind_of(question))},
                                     {"state", json::quote(name_of(question.state))},
                                     {"callers", json::quoted_list_of(question.callers)}}));
    rows.push_back(
        {server, kind_of(question), name_of(question.state), join(question.callers, ", ")});
  }
  list = json::list_of(views);
}

}  // namespace interlude::terminal

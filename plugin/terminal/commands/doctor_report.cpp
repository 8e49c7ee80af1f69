#include "terminal/commands/doctor_report.h"

#include <algorithm>
#include <array>

#include "core/json/json.h"
#include "core/text/strings.h"
#include "core/version.h"
#include "terminal/screen/layout.h"

namespace interlude::terminal {
namespace {

struct SectionWords {
  std::string_view name;
  std::string_view heading;
};
struct StatusLook {
  std::string_view name;
  Tone tone;
};

const SectionWords& words_for(Check::Section section) {
  static constexpr std::array<SectionWords, 3> words{
      {{"config", "Config files"}, {"server", "Servers"}, {"system", "This machine"}}};
  return words.at(static_cast<size_t>(section));
}

const StatusLook& look_for(Check::Status status) {
  static constexpr std::array<StatusLook, 3> looks{
      {{"ok", Tone::good}, {"warn", Tone::warning}, {"fail", Tone::danger}}};
  return looks.at(static_cast<size_t>(status));
}

std::string checks_json(const std::vector<Check>& checks, bool ok) {
  json::Array list;
  for (const Check& check : checks) {
    list.emplace_back(json::Object{{"section", words_for(check.section).name},
                                   {"name", check.name},
                                   {"status", look_for(check.status).name},
                                   {"message", check.message}});
  }
  return json::serialize(json::Object{{"version", version()}, {"ok", ok}, {"checks", list}})
      .as_line();
}

std::string checks_text(const std::vector<Check>& checks, Page& page) {
  constexpr size_t label_width = 8;
  page.line(concat("interlude ", version()));
  std::optional<Check::Section> section;
  for (const Check& check : checks) {
    if (std::exchange(section, check.section) != check.section) {
      page.line().paragraph(words_for(check.section).heading, Tone::strong);
    }
    const StatusLook& look = look_for(check.status);
    // A syntax error starts with its file.
    const bool named = check.message.starts_with(concat(check.name, ':').str());
    page.item(padded(concat("  ", look.name), label_width), look.tone,
              named ? check.message : concat(check.name, ": ", check.message));
  }
  const auto count = [&checks](Check::Status status) {
    return std::ranges::count(checks, status, &Check::status);
  };
  page.line().paragraph(concat(count(Check::Status::ok), " ok, ", count(Check::Status::warn),
                               " with a warning, ", count(Check::Status::fail), " failed"));
  return page.text();
}

}  // namespace

Outcome doctor_report(const std::vector<Check>& checks, Page page, bool as_json) {
  const bool ok = std::ranges::count(checks, Check::Status::fail, &Check::status) == 0;
  return {.status = ok ? ExitStatus::success : ExitStatus::failed,
          .output = as_json ? checks_json(checks, ok) : checks_text(checks, page)};
}

}  // namespace interlude::terminal

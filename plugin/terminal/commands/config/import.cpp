#include <algorithm>
#include <ranges>
#include <set>

#include "terminal/commands/commands.h"

namespace interlude::terminal {
namespace {

using Offers = std::vector<config::Importable>;

json::OwnedText offers_view(const Offers& offers) {
  std::vector<json::OwnedText> views;
  for (const config::Importable& offer : offers) {
    views.push_back(json::object_of({{"tool", json::quote(offer.tool)},
                                     {"file", json::quote(offer.file)},
                                     {"servers", json::quoted_list_of(offer.servers)}}));
  }
  return json::list_of(views);
}

SafeText names_of(const config::Importable& offer) {
  return join(offer.servers | std::views::transform(quoted_name), ", ");
}

Outcome list_offers(Session& session, const Offers& offers) {
  const json::OwnedText view = json::object_of({{"importable", offers_view(offers)}});
  if (offers.empty())
    return session.success("Your other tools have no server that your file lacks.", view);
  Page page = session.page();
  for (const config::Importable& offer : offers) {
    page.paragraph(concat(offer.tool, " (", safe_text(offer.file), ')'), Tone::strong);
    page.paragraph(names_of(offer), Tone::plain, 2);
  }
  page.line().paragraph("Run `interlude import NAME...` for some, or `interlude import --all`.");
  return session.success(page, view);
}

/// With `--all`, the first tool that has a name gives it.
Result<Offers> choose_among(Offers offers, const Import& command) {
  for (const std::string& name : command.servers) {
    std::vector<SafeText> files;
    for (const config::Importable& offer : offers) {
      if (std::ranges::count(offer.servers, name) != 0) files.push_back(safe_text(offer.file));
    }
    if (files.size() == 1) continue;
    return Error{Reason::invalid,
                 files.empty()
                     ? concat("There is no server named ", quoted_name(name),
                              " to import. `interlude import` lists those that your file lacks.")
                     : concat(quoted_name(name), " stands in ", join(files, " and in "),
                              ". Choose one with --from FILE.")};
  }
  std::set<std::string> taken;
  for (config::Importable& offer : offers) {
    std::erase_if(offer.servers, [&](const std::string& name) {
      const bool is_wanted = command.takes_all || std::ranges::count(command.servers, name) != 0;
      return !is_wanted || !taken.insert(name).second;
    });
  }
  std::erase_if(offers, [](const config::Importable& offer) { return offer.servers.empty(); });
  return offers;
}

/// One tool's file after another.
class Importing {
 public:
  Importing(Session& session, Offers chosen)
      : session_(session), chosen_(std::move(chosen)), page_(session.page()) {
    import_from(0);
  }

 private:
  void import_from(size_t index) {
    config::Configuration& configuration = session_.broker().configuration();
    if (index == chosen_.size()) {
      const json::OwnedText view = json::object_of({{"imported", offers_view(chosen_)}});
      return session_.finish(session_.success(page_, view));
    }
    const config::Importable& offer = chosen_[index];
    work_ = configuration.import_servers(
        offer.file, offer.servers, [this, index, &offer](const Result<>& imported) {
          if (!imported) {
            session_.console().show(page_);
            return session_.fail(imported.error());
          }
          page_.paragraph(concat("Imported ", names_of(offer), " from ", offer.tool, '.'));
          import_from(index + 1);
        });
  }

  Session& session_;
  Offers chosen_;
  Page page_;
  Handle work_;
};

}  // namespace

Started start(Session& session, const Import& command) {
  Offers offers = session.broker().configuration().importable();
  if (command.file) {
    Files& files = session.ports().files;
    const Path wanted = files.canonical(*command.file);
    std::erase_if(offers, [&](const auto& offer) { return files.canonical(offer.file) != wanted; });
    if (offers.empty()) {
      return Error{Reason::invalid, concat("There is nothing to import from ", safe_text(wanted),
                                           ". `interlude import` lists the files that have some.")};
    }
  }
  Result<Offers> chosen = choose_among(offers, command);
  if (!chosen) return chosen.error();
  if (chosen->empty()) return list_offers(session, offers);
  return start_work<Importing>(session, std::move(*chosen));
}

}  // namespace interlude::terminal

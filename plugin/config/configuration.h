#pragma once

#include <set>

#include "config/edit/import.h"
#include "config/entry_catalog.h"
#include "config/resolve/preparation.h"

namespace interlude::config {

struct DeclaredInput {
  InputName name;
  json::OwnedText declaration;
};

/// The entries, and what is done with them: making one ready to start, and changing the user's
/// file. The broker owns it.
class Configuration : public EntryCatalog {
 public:
  Configuration(Ports ports, interaction::Interactions& interactions, Sources sources,
                Callback<void()> changed)
      : EntryCatalog(ports, std::move(sources), std::move(changed)), questions_(interactions) {}

  /// Asks for trust and for inputs where they are still needed, then fills in the variables.
  /// `caller` is the agent that waits, or empty.
  Handle prepare(const Entry& entry, const SafeText& caller,
                 Callback<void(Result<ServerAddress>)> done);
  /// The first step of that alone. Fails if an approval could not be stored.
  Handle ask_for_trust(const Entry& entry, Callback<void(Result<>)> done);
  /// As far as it is known without asking or running anything: inputs and commands are "unknown".
  std::optional<HttpAddress> peek_address(const Entry& entry) const;
  /// What has been filled into the entry of that name in this process, and must stay out of logs.
  const std::set<std::string>& filled_values(const std::string& name) { return filled_[name]; }

  /// Where no entry has that name and an agent's own file wraps a server of it, takes that server
  /// in. Gives the name to go on with.
  Result<std::string> include_wrapped_server(const std::string& name);
  /// An agent's own file wraps a server of the same name and URL, so the two share a sign-in.
  bool is_wrapped_by_agent(const Entry& entry) const;

  /// Those of the user's file first.
  std::vector<DeclaredInput> inputs() const;
  InputStore& input_store() { return inputs_; }
  /// The entry's inputs will be asked for again, in case one was mistyped.
  void forget_inputs(const Entry& entry);

  /// Adds to the user's file, keeping its comments and layout. `target` is a URL or a command line.
  Handle add_server(const std::string& name, std::string_view target,
                    Callback<void(Result<>)> done);
  Handle add_server(const Result<Addition>& addition, Callback<void(Result<>)> done);
  /// Takes the entry that is in use here out of the user's file. Fails for a workspace's entry.
  Handle remove_server(const std::string& name, Callback<void(Result<>)> done);
  std::vector<Importable> importable() const;
  Handle import_servers(const Path& file, const std::vector<std::string>& servers,
                        Callback<void(Result<>)> done);

 private:
  TrustRequest::Context trust_context(const Entry& entry);
  Result<Edit> removal_of(const std::string& name) const;
  Handle edit(const Result<Edit>& change, Callback<void(Result<>)> done);

  SharedQuestions questions_;
  InputStore inputs_{ports_};
  std::map<std::string, std::set<std::string>> filled_;
};

}  // namespace interlude::config

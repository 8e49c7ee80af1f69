#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/ports/host.h"
#include "core/result.h"
#include "link/address.h"
#include "link/url.h"

/// Whether a link from a server may be offered to the user. docs/links.md gives the rules.
namespace interlude::link {

/// Who sent the link, and what the user has allowed.
struct Context {
  /// False for a stdio, loopback or private server.
  bool from_public_server = false;
  std::vector<std::string> allow_hosts;
};

/// Whether the host stands in `allowHosts`.
bool user_allows(const Context& context, std::string_view host);
bool is_public(const Url& server);

enum class Verdict { allow, warn, block };
const char* name_of(Verdict verdict);

struct Finding {
  SafeText rule;
  /// Names the cause, and for a block the remedy. It may name the host, but never the link.
  SafeText message;
  /// A warning to be drawn as a danger, not as a note.
  bool strong = false;
};

struct Judgement {
  Verdict verdict = Verdict::block;
  /// Empty if the link could not be read.
  Url url;
  /// The part of the host that someone registered; the whole host where there is none.
  SafeText domain;
  std::vector<Finding> findings;
  /// From the context, so that another process can judge the link again.
  bool from_public_server = false;

  /// For a block: the error that the caller gets.
  Error refusal(std::string_view server) const;
};

/// Judges text alone: nothing is looked up or fetched.
Judgement judge(std::string_view link, const Context& context, Host& host);

/// What blocks a request that a server tells us to make, if anything. The rules are those for
/// links, but there is nobody to warn. `network` is that of the host, or of its resolved address.
std::optional<Flaw> request_flaw(const Url& url, Network network, const Context& context);

}  // namespace interlude::link

#pragma once

#include <list>
#include <memory>
#include <string>
#include <string_view>

#include "core/path.h"
#include "core/ports.h"

/// The dialect of servers that open the browser themselves. Such a server finds our own binary
/// under each opener's name, and that hands the link to a socket in the same folder.
namespace interlude::mcp {

/// Keeps the user's `$BROWSER`, for what is no link.
inline constexpr const char* real_browser_variable = "INTERLUDE_REAL_BROWSER";

/// Our end of one server's stand-ins. Whoever runs that server owns it.
class StandInOpener {
 public:
  /// Hears a link, not yet judged. False if it is blocked. It may destroy the stand-in.
  using Opened = Callback<bool(std::string_view url)>;

  /// Gives `command` the environment in which its openers are ours. A `BROWSER` that it already
  /// has stays as written.
  static Result<std::unique_ptr<StandInOpener>> equip(Ports ports, Command& command, Opened opened);

 private:
  struct Submission {
    std::unique_ptr<Stream> stream;
    std::string url;
    Handle deadline;
  };
  using Submissions = std::list<Submission>;

  StandInOpener(Clock& clock, Opened opened) : clock_(clock), opened_(std::move(opened)) {}
  void accept(std::unique_ptr<Stream> stream);
  void read(Submissions::iterator submission, std::string_view bytes);

  Clock& clock_;
  Opened opened_;
  Handle folder_;
  Handle listening_;
  Submissions submissions_;
};

/// The stand-in's end: hands one link to the owner of `folder`. `done` gets false if the link is
/// blocked, or nobody is there to take it.
Handle submit_link(Ports ports, const Path& folder, std::string_view url,
                   Callback<void(bool is_taken)> done);

}  // namespace interlude::mcp

#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "context.h"
#include "rpc/message.h"

/// What a server's transport hands to its service.
namespace interlude::simulation {

/// A way from a server to the broker. What is written while it is closed is lost.
struct Line {
  Callback<bool()> is_open;
  /// `is_answer` for the response that ends a request.
  Callback<void(const std::string& message, bool is_answer)> write;
};

/// One run of a server, with the line for what belongs to no request.
struct Session {
  Line line;
  /// A program can also run an opener, and write a line to stderr.
  Callback<void(const std::string& url)> opens;
  Callback<void(const std::string& line)> prints;
};

/// A message that has reached a server.
struct Incoming {
  /// Reads it, and tells the checker of any call or any yes in it.
  Incoming(Context& context, std::string_view server, std::string_view text, Line way_back);

  bool is_request() const { return !id.empty() && !method.empty(); }

  std::string id;
  /// Empty in a response.
  std::string method;
  std::string params;
  /// Of call 0 unless it is a caller's.
  Attempt attempt;
  /// A response that gives consent, or a retry that withholds it.
  bool says_yes = false;
  bool says_no = false;
  Line line;
  std::shared_ptr<Session> session;
  /// Makes the transport fail this request, in any way that is no proof that it did not run.
  Callback<void()> break_down;
};

/// The way in to one server.
class Endpoint {
 public:
  virtual ~Endpoint() = default;

  /// The server's entry in a config file, as JSON text.
  virtual std::string entry() const = 0;
  /// Gives the transport a chance to break.
  virtual void make_trouble() = 0;
};

}  // namespace interlude::simulation

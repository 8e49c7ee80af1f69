#pragma once

#include <map>
#include <string>

#include "mcp/session.h"

namespace interlude::mcp {

/// What a task of the extension asks for. Each poll lists all that is unanswered, and each of those
/// becomes one request to the person, as if the server had sent it.
class TaskInputs {
 public:
  /// `roots` gives the result of `roots/list`, and `answered` hears that there are `responses` to
  /// send. No callback may destroy this.
  TaskInputs(json::Text task_id, Session::Events events, Callback<json::OwnedText()> roots,
             Callback<void()> answered)
      : task_id_(task_id),
        events_(std::move(events)),
        roots_(std::move(roots)),
        answered_(std::move(answered)) {}
  /// Takes down what is still before the person.
  ~TaskInputs();

  /// From the result of `tasks/get`. Fails for a request that cannot be met.
  Result<> review(json::Text state);
  /// The task has succeeded, so its links have done their work.
  void complete();

  /// The `inputResponses` that the server has yet to acknowledge. Empty if there are none.
  json::OwnedText responses() const;
  void acknowledge(json::Text responses);

 private:
  struct Input {
    /// Unique among the server's requests.
    json::OwnedText id;
    /// Ends with the duty to answer, which is dropped when the server's session is lost.
    std::weak_ptr<char> asking;
    bool is_answered = false;
    json::OwnedText response;
  };

  void ask(const std::string& key, Demand demand);
  void answer(const std::string& key, json::Text response);

  json::OwnedText task_id_;
  Session::Events events_;
  Callback<json::OwnedText()> roots_;
  Callback<void()> answered_;
  std::map<std::string, Input> inputs_;
  Lifetime lifetime_;
};

}  // namespace interlude::mcp

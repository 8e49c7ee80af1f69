#pragma once

#include <map>
#include <string>

#include "mcp/dialect/demand.h"

namespace interlude::mcp {

/// What a task of the extension asks for. Each poll lists all that is unanswered, and each of those
/// becomes one request to the person, as if the server had sent it.
class TaskInputs {
 public:
  /// None may destroy this.
  struct Events {
    Callback<void(ServerRequest)> requested;
    /// These name a request or its link, as those of a session do.
    Callback<void(json::Text id)> withdrew;
    Callback<void(const std::string& id)> completed;
    /// The result of `roots/list`.
    Callback<json::OwnedText()> roots;
  };

  /// `answered` hears that there are `responses` to send. It must not destroy this.
  TaskInputs(json::Text task_id, Events events, Callback<void()> answered);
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
  Events events_;
  Callback<void()> answered_;
  std::map<std::string, Input> inputs_;
  Lifetime lifetime_;
};

}  // namespace interlude::mcp

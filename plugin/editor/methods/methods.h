#pragma once

#include "broker/broker.h"
#include "editor/methods/recent_results.h"
#include "editor/protocol/messages.h"
#include "question_routing/between_processes/receiver.h"
#include "rpc/open_requests.h"
#include "rpc/peer.h"

namespace interlude::editor {

/// The requests that an editor may send once it is initialized. The workspace owns it, and all that
/// it refers to.
class Methods {
 public:
  Methods(Ports ports, rpc::Peer& peer, broker::Broker& broker, question_routing::Receiver& place)
      : ports_(ports), peer_(peer), broker_(broker), place_(place) {}

  /// A handler gets its params decoded. It returns its result, or work that gives it to `respond`.
  template <typename Bind>
  static void bind_all(const Bind& bind) {
    bind("interlude/request", &Methods::request);
    bind("interlude/requestText", &Methods::request_text);
    bind("interlude/run", &Methods::run);
    bind("interlude/history", &Methods::history);
    bind("interlude/result", &Methods::result);
    bind("interlude/catalog", &Methods::catalog);
    bind("interlude/demo", &Methods::add_demo);
    bind("interlude/answer", &Methods::answer);
    bind("interlude/checkForm", &Methods::check_form);
    bind("interlude/servers", &Methods::servers);
    bind("interlude/control", &Methods::control);
    bind("interlude/log", &Methods::log);
    bind("interlude/addServer", &Methods::add_server);
    bind("interlude/importable", &Methods::importable);
    bind("interlude/import", &Methods::import_servers);
    bind("interlude/approvals", &Methods::approvals);
    bind("interlude/revoke", &Methods::revoke);
    bind("workspace/executeCommand", &Methods::execute_command);
  }

  /// The names for `workspace/executeCommand`.
  static json::OwnedText command_names();

  void handle(const rpc::Message& request, rpc::Reply reply);
  void cancel(json::Text id);
  void fail_all(const Error& error);
  /// Sends `interlude/notification`.
  void pass_notification(const std::string& server, std::string_view method, json::Text params);

 private:
  template <typename T = void>
  using Respond = Callback<void(const Result<T>&)>;

  struct OpenRequest {
    rpc::Reply reply;
    /// An error goes as a TextOutcome.
    bool always_has_result = false;
    Handle work;
  };

  template <typename Params, typename T>
  void start(Result<T> (Methods::*handler)(const Params&), json::Text params, rpc::Reply reply);
  template <typename Params, typename T>
  void start(Result<Handle> (Methods::*handler)(const Params&, const Respond<T>&),
             json::Text params, rpc::Reply reply);
  void finish(json::Text id, const rpc::Answer& answer);

  // call_methods.cpp
  Result<Handle> request(const protocol::RequestParams& params,
                         const Respond<rpc::Answer>& respond);
  Result<Handle> request_text(const protocol::TextRequestParams& params,
                              const Respond<protocol::TextOutcome>& respond);
  Result<Handle> run(const protocol::RunParams& params,
                     const Respond<protocol::Rendering>& respond);
  Result<protocol::History> history(const protocol::Nothing&);
  Result<protocol::Rendering> result(const protocol::ResultParams& params);
  Result<Handle> catalog(const protocol::CatalogParams& params,
                         const Respond<protocol::Catalog>& respond);
  Result<protocol::Demo> add_demo(const protocol::Nothing&);

  // question_methods.cpp
  Result<> answer(const protocol::AnswerParams& params);
  Result<protocol::CheckedForm> check_form(const protocol::CheckFormParams& params);
  Result<> execute_command(const protocol::ExecuteCommandParams& params);

  // server_methods.cpp
  Result<protocol::Servers> servers(const protocol::Nothing&);
  Result<Handle> control(const protocol::ControlParams& params, const Respond<>& respond);
  Result<protocol::Log> log(const protocol::LogParams& params);
  Result<Handle> add_server(const protocol::AddServerParams& params, const Respond<>& respond);
  Result<protocol::Importable> importable(const protocol::Nothing&);
  Result<Handle> import_servers(const protocol::ImportParams& params, const Respond<>& respond);
  Result<protocol::Approvals> approvals(const protocol::Nothing&);
  Result<> revoke(const config::Approval& approval);

  Ports ports_;
  rpc::Peer& peer_;
  broker::Broker& broker_;
  question_routing::Receiver& place_;
  RecentResults recent_results_;
  rpc::OpenRequests<OpenRequest> open_;
};

}  // namespace interlude::editor

#include "broker/accounts/removal.h"
#include "editor/methods/methods.h"
#include "editor/protocol/views.h"

namespace interlude::editor {

Result<protocol::Servers> Methods::servers(const protocol::Nothing&) {
  return view_of_servers(broker_);
}

Result<Handle> Methods::control(const protocol::ControlParams& params, const Respond<>& respond) {
  const auto succeed = [respond](const auto& result) {
    respond(result ? Result<>() : result.error());
  };
  using enum protocol::ServerAction;
  switch (params.action) {
    case restart: broker_.stop(params.server); [[fallthrough]];
    case start: return broker_.connect(params.server, {}, succeed);
    case sign_in: return broker_.sign_in(params.server, respond);
    case sign_out: return broker_.sign_out(params.server, respond);
    case remove: return broker::remove_server(broker_, params.server, respond);
    case stop:
    case forget_inputs:
      broker_.stop(params.server);
      const auto entry = broker_.configuration().find(params.server);
      if (entry && params.action == forget_inputs) broker_.configuration().forget_inputs(**entry);
      succeed(entry);
  }
  return Handle();
}

Result<protocol::Log> Methods::log(const protocol::LogParams& params) {
  return protocol::Log{broker_.log_of(params.server)};
}

Result<Handle> Methods::add_server(const protocol::AddServerParams& params,
                                   const Respond<>& respond) {
  return broker_.configuration().add_server(params.name, params.target, respond);
}

Result<protocol::Importable> Methods::importable(const protocol::Nothing&) {
  protocol::Importable found;
  for (const config::Importable& source : broker_.configuration().importable()) {
    found.sources.push_back({source.tool, source.file, source.servers});
  }
  return found;
}

Result<Handle> Methods::import_servers(const protocol::ImportParams& params,
                                       const Respond<>& respond) {
  return broker_.configuration().import_servers(params.file, params.servers, respond);
}

Result<protocol::Approvals> Methods::approvals(const protocol::Nothing&) {
  return protocol::Approvals{broker_.configuration().approvals()};
}

Result<> Methods::revoke(const config::Approval& approval) {
  return broker_.configuration().revoke(approval);
}

}  // namespace interlude::editor

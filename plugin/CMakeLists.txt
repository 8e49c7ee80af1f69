# The layers, lowest first. A folder may include only those that it uses, directly or not.
interlude_layer(core LIBRARIES interlude_boost_json interlude_icu interlude_sodium)
interlude_layer(link USES core)
interlude_layer(rpc USES core)
interlude_layer(secrets USES core)
interlude_layer(history USES core)
interlude_layer(interaction USES link)
interlude_layer(config USES interaction secrets LIBRARIES interlude_toml)
interlude_layer(mcp USES interaction rpc)
interlude_layer(multiplexer USES mcp)
interlude_layer(oauth USES interaction secrets)
interlude_layer(broker USES config history mcp oauth)
interlude_layer(question_routing USES config rpc)
interlude_layer(setup USES config)
interlude_layer(demo USES config rpc)
interlude_layer(editor USES broker demo question_routing)
interlude_layer(gateway USES broker question_routing)
interlude_layer(terminal USES broker demo question_routing setup)

target_compile_options(interlude_core PRIVATE $<$<CONFIG:Release>:-O2>)
target_compile_options(interlude_rpc PRIVATE $<$<CONFIG:Release>:-O2>)
interlude_optimise_for_speed(
  gateway/session.cpp gateway/agent/agent.cpp gateway/calls/call.cpp
  broker/server/server.cpp broker/call/call.cpp mcp/session.cpp mcp/connection.cpp
  broker/broker.cpp mcp/transport/stdio_transport.cpp history/call_history.cpp)

# It takes seconds to parse a large header-only library, which no batch should share.
set_source_files_properties(config/format/toml.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(core/version.cpp PROPERTIES
  COMPILE_DEFINITIONS INTERLUDE_VERSION="${PROJECT_VERSION}")

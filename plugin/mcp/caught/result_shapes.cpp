#include <algorithm>

#include "mcp/caught/link_in_result.h"

namespace interlude::mcp {
namespace {

constexpr auto refused_before_running = LinkInResult::Meaning::refused_before_running;

// docs/servers.md lists these servers, and tests/unit/mcp/link_in_result_test.cpp their answers.
constexpr ResultShape known_shapes[] = {
    // This tool answers with a new link every time, so it must never reach the next row.
    {.source = "workspace-mcp 0.1.0",
     .tool = "start_google_auth",
     .start = "**ACTION REQUIRED: Google Authentication Needed",
     .link_after = "Authorization URL:"},
    {.source = "workspace-mcp 0.1.0",
     .server = "google_workspace",
     .start = "**ACTION REQUIRED: Google Authentication Needed",
     .meaning = refused_before_running},

    {.source = "mongodb-mcp-server 1.14.0",
     .server = "MongoDB MCP Server",
     .start = "You need to connect to a MongoDB instance before you can access its data.",
     .link_after = "The user needs to finish their OIDC connection by opening",
     .has_code_in_words = true,
     .meaning = refused_before_running},

    {.source = "firebase-tools 15.38.1",
     .tool = "firebase_login",
     .start = "Please visit this URL to login:"},

    {.source = "@cocal/google-calendar-mcp 2.6.3",
     .tool = "manage-accounts",
     .member = "status",
     .start = "awaiting_authentication",
     .link_member = "auth_url"},

    // It refuses before running, but every call makes a link that voids the one before.
    {.source = "@larksuiteoapi/lark-mcp 0.5.1",
     .member = "errorMessage",
     .start = "Current user_access_token ",
     .link_member = "instruction",
     .link_after = "Authorization URL:"},

    {.source = "@softeria/ms-365-mcp-server 0.155.0",
     .tool = "login",
     .member = "error",
     .start = "device_code_required",
     .link_member = "message",
     .has_code_in_words = true},

    {.source = "@cloudbase/cloudbase-mcp 2.34.6",
     .tool = "auth",
     .member = "code",
     .start = "AUTH_PENDING",
     .link_member = "auth_challenge.verification_uri_complete",
     .code_member = "auth_challenge.user_code"},

    // Arcade is a framework, and a server that is built on it may give itself any name.
    {.source = "arcade-mcp-server 1.26.0",
     .server = "ArcadeMCP",
     .start = "⚠ Authorization required\n",
     .link_after = "Click this link:",
     .meaning = refused_before_running},
    {.source = "arcade-mcp-server 1.26.0",
     .start = "⚠ Authorization required\n",
     .link_after = "Click this link:"},
    {.source = "arcade-mcp-server 1.0.0rc2",
     .member = "llm_instructions",
     .start = "Please show the following link to the end user",
     .link_member = "authorization_url"},

    {.source = "Composio Tool Router, API v3",
     .tool = "COMPOSIO_MANAGE_CONNECTIONS",
     .member = "data.results.*.redirect_url",
     .start = "https://",
     .link_member = "data.results.*.redirect_url"},

    {.source = "@pipedream/mcp 0.0.1",
     .tool = "CONFIGURE_COMPONENT",
     .start = "You need to connect your account to call this tool."},

    {.source = "ryaker/outlook-mcp 2.0.0",
     .tool = "authenticate",
     .start = "Authentication required. Please visit the following URL to authenticate"},

    {.source = "elyxlz/microsoft-mcp 0.1.0",
     .tool = "authenticate_account",
     .member = "instructions",
     .start = "To authenticate a new Microsoft account:",
     .link_member = "verification_url",
     .code_member = "device_code"},

    {.source = "zerodha/kite-mcp-server 0.3.1",
     .tool = "login",
     .start = "IMPORTANT: Please display this warning to the user before proceeding:",
     .link_after = "[Login to Kite]"},
};

// Any shell tool's error can say what these say, and its command must not be run twice.
static_assert(std::ranges::all_of(known_shapes, [](const ResultShape& shape) {
  return !shape.start.empty() && (shape.meaning != refused_before_running || !shape.server.empty());
}));

}  // namespace

std::span<const ResultShape> result_shapes() {
  return known_shapes;
}

}  // namespace interlude::mcp

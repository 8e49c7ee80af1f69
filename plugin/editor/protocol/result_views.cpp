#include "core/text/strings.h"
#include "core/text/text.h"
#include "editor/protocol/views.h"
#include "mcp/result_parts.h"

namespace interlude::editor {
namespace {

using protocol::Format;

/// Room for our own longest errors, which list the folders searched.
constexpr size_t longest_error = 4 * limits::shown_characters;

/// Not SVG, which can hold a script.
std::optional<Format> image_format(std::string_view mime_type) {
  if (mime_type == "image/png") return Format::png;
  if (mime_type == "image/jpeg") return Format::jpg;
  if (mime_type == "image/gif") return Format::gif;
  return mime_type == "image/webp" ? std::optional(Format::webp) : std::nullopt;
}

protocol::Part text_part(std::string text) {
  const Result<json::Text> value = json::validate(text);
  const bool is_json = value && (json::is_object(*value) || json::is_array(*value));
  return is_json ? protocol::Part{Format::json, json::indented(*value)}
                 : protocol::Part{Format::txt, std::move(text)};
}

/// An editor may open a tab for each part, so texts that follow one another are joined.
std::vector<protocol::Part> parts_to_draw(json::Text result) {
  size_t images_left = 8;
  std::vector<protocol::Part> parts;
  for (mcp::ResultPart& block : mcp::parts_of(result)) {
    const auto format = image_format(block.mime_type);
    if (format && json::is_string(block.base64) && images_left > 0) {
      --images_left;
      parts.push_back({*format, std::move(block.text), json::as_string(block.base64)});
    } else if (parts.empty() || parts.back().base64) {
      parts.push_back(text_part(std::move(block.text)));
    } else {
      parts.back().format = Format::txt;
      parts.back().text += concat("\n\n", text_part(std::move(block.text)).text);
    }
  }
  if (parts.empty()) parts.push_back({Format::json, json::indented(result)});
  return parts;
}

}  // namespace

protocol::TextOutcome text_outcome(const rpc::Answer& answer) {
  protocol::TextOutcome outcome;
  if (answer.is_error) {
    outcome = {.error = std::string(answer.json),
               .message = safe_text(answer.error_message(), longest_error)};
  } else {
    outcome = {.result = std::string(answer.json), .indented = json::indented(answer.json).str()};
  }
  if (answer.json.contains(R"(\ud)") || answer.json.contains(R"(\uD)")) {
    outcome.decodable = json::with_sound_strings(answer.json).str();
  }
  return outcome;
}

protocol::Rendering render(const rpc::Answer& answer, std::string_view server,
                           protocol::ItemKind kind, std::string_view name) {
  using enum protocol::ItemKind;
  const char* const noun = kind == tools ? "tool" : kind == prompts ? "prompt" : "resource";
  const SafeText subject =
      concat("The ", noun, ' ', quoted_name(name), " of ", quoted_name(server));

  protocol::Rendering rendering{.json = json::indented(answer.json)};
  if (answer.is_error) {
    rendering.problem = concat(subject, " failed with error ", answer.error_code(), ": ",
                               safe_text(answer.error_message(), longest_error));
    return rendering;
  }
  rendering.parts = parts_to_draw(answer.json);
  if (answer.has_failed()) rendering.problem = subject + " reported an error.";
  return rendering;
}

}  // namespace interlude::editor

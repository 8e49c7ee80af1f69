// Holds docs/protocol.md, the extension's types and the Neovim plugin's annotations to the structs.
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <sstream>

#include <boost/core/demangle.hpp>
#include <gmock/gmock.h>

#include "editor/methods/methods.h"
#include "editor/protocol/codec.h"

namespace interlude::editor::protocol {
namespace {

using ::testing::HasSubstr;

const std::filesystem::path repository = std::filesystem::path(__FILE__).parent_path() / "../../..";

std::string text_of(const std::filesystem::path& file) {
  std::ostringstream text;
  text << std::ifstream(repository / file).rdbuf();
  return text.str();
}

std::string without_blanks(std::string text) {
  std::erase_if(text, [](char letter) { return letter == ' ' || letter == '\n'; });
  return text;
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  for (size_t at = text.find(from); at != text.npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
}

/// TypeScript with no comments, blanks or bars that Prettier puts before a long union. A union of
/// words that has a name is spelt out in each member of that type.
std::string bare_typescript(std::string text) {
  for (const auto& [start, end] : {std::pair{"// ", "\n"}, std::pair{"/**", "*/"}}) {
    for (size_t at = text.find(start); at != text.npos; at = text.find(start, at)) {
      text.erase(at, text.find(end, at) + std::string_view(end).size() - at);
    }
  }
  text = without_blanks(text);
  replace_all(text, ":|", ":");
  replace_all(text, "=|", "=");
  for (size_t equals = text.find("='"); equals != text.npos; equals = text.find("='")) {
    const size_t start = text.rfind("type", equals) + std::string_view("type").size();
    const std::string name = text.substr(start, equals - start);
    const std::string words = text.substr(equals + 1, text.find(';', equals) - equals - 1);
    text.erase(equals, 1);
    replace_all(text, concat(':', name, ';'), concat(':', words, ';'));
    replace_all(text, concat(':', name, "[];"), concat(":(", words, ")[];"));
  }
  return text;
}

/// The classes of a file of annotations, written as TypeScript.
std::string lua_as_typescript(const std::string& text) {
  std::string out;
  for (const std::string_view line : split(text, '\n')) {
    const std::vector<std::string_view> words = split(line, ' ');
    if (line.starts_with("---@class")) out += concat("}interface", words[1], '{');
    if (line.starts_with("---@field")) out += concat(words[1], ':', words[2], ';');
  }
  replace_all(out, "interlude.", "");
  replace_all(out, "table<", "Record<");
  replace_all(out, ":integer;", ":number;");
  return out + '}';
}

/// Writes types in TypeScript, and collects the declarations that they need.
struct Declarations {
  template <typename T>
  std::string type() {
    if constexpr (std::is_void_v<T>) {
      return "null";
    } else if constexpr (std::is_same_v<T, bool>) {
      return "boolean";
    } else if constexpr (std::is_arithmetic_v<T>) {
      return "number";
    } else if constexpr (std::is_same_v<T, json::Text>) {
      return "object";
    } else if constexpr (std::is_same_v<T, Token>) {
      return "string|number";
    } else if constexpr (std::is_same_v<T, interaction::FieldValue>) {
      return "Value";
    } else if constexpr (std::is_same_v<T, rpc::Answer>) {
      return "the server's";
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      return "string";
    } else if constexpr (is_a<T, std::optional>) {
      return type<typename T::value_type>();
    } else if constexpr (is_a<T, std::map>) {
      return concat("Record<string,", type<typename T::mapped_type>(), '>');
    } else if constexpr (is_a<T, std::vector>) {
      const std::string element = type<typename T::value_type>();
      return std::is_enum_v<typename T::value_type> ? concat('(', element, ")[]") : element + "[]";
    } else if constexpr (std::is_enum_v<T>) {
      std::vector<std::string> words;
      for_each_described<T>(
          [&](auto one) { words.push_back(concat('\'', wire_name(one.name), '\'')); });
      return join(words, "|");
    } else {
      return declare<T>();
    }
  }

  template <typename T>
  std::string declare() {
    std::string name = boost::core::demangle(typeid(T).name());
    name.erase(0, name.rfind(':') + 1);
    std::string members;
    for_each_described<T>([&](auto member) {
      using Member = std::remove_cvref_t<decltype(T().*member.pointer)>;
      members += concat(wire_name(member.name), is_a<Member, std::optional> ? "?:" : ":",
                        type<Member>(), ';');
    });
    if (!members.empty()) by_name[name] = concat("interface", name, '{', members, '}');
    return name;
  }

  std::map<std::string, std::string> by_name;
};

struct Protocol {
  struct Signature {
    std::string params;
    std::string result;
  };

  Protocol() {
    Methods::bind_all([this](const std::string& name, auto handler) {
      if (name.starts_with("interlude/")) requests[name] = signature_of(handler);
    });
    sent.type<Interaction>();
    sent.type<ServerNotification>();
    rest.type<RestrictedParams>();
    rest.type<AdapterCapability>();
    rest.type<BackendCapability>();
    rest.by_name.insert(sent.by_name.begin(), sent.by_name.end());
  }

  template <typename Params, typename T>
  Signature signature_of(Result<T> (Methods::*)(const Params&)) {
    return {rest.type<Params>(), sent.type<T>()};
  }
  template <typename Params, typename T>
  Signature signature_of(Result<Handle> (Methods::*)(const Params&,
                                                     const Callback<void(const Result<T>&)>&)) {
    return {rest.type<Params>(), sent.type<T>()};
  }

  const std::map<std::string, std::string>& all() const { return rest.by_name; }

  /// What the backend sends, which is all that Lua has annotations for.
  Declarations sent;
  Declarations rest;
  std::map<std::string, Signature> requests;
};

/// Each "interlude/NAME" that follows a quote or a backtick must be a message of ours.
void expect_only_known_messages(const std::string& text, const Protocol& protocol) {
  const std::set<std::string> notifications{"interaction", "serversChanged", "notification",
                                            "focus", "restricted"};
  constexpr std::string_view prefix = "interlude/";
  for (size_t at = text.find(prefix, 1); at != text.npos; at = text.find(prefix, at + 1)) {
    if (text[at - 1] != '\'' && text[at - 1] != '`') continue;
    const std::string name = text.substr(at, text.find(text[at - 1], at) - at);
    EXPECT_TRUE(protocol.requests.contains(name) ||
                notifications.contains(name.substr(prefix.size())))
        << name;
  }
}

TEST(Protocol, IsWhatTheDocsSay) {
  const Protocol protocol;
  const std::string page = text_of("docs/protocol.md");
  const std::string bare = bare_typescript(page);
  for (const auto& [name, declaration] : protocol.all())
    EXPECT_NE(bare.find(declaration), bare.npos) << declaration;
  for (const auto& [name, types] : protocol.requests) {
    const std::string params = types.params == "Nothing" ? "" : concat('`', types.params, '`');
    const std::string result =
        name == "interlude/request" ? types.result : concat('`', types.result, '`');
    const std::string row = without_blanks(concat("|`", name, "`|", params, '|', result, '|'));
    EXPECT_NE(bare.find(row), bare.npos) << row;
  }
  expect_only_known_messages(page, protocol);
}

TEST(Protocol, IsWhatTheExtensionDeclares) {
  Protocol protocol;
  const std::string source = text_of("host-adapters/vscode/src/backend/protocol.ts");
  const std::string bare = bare_typescript(source);
  // JavaScript's decoder changes numbers, so the extension calls with text.
  protocol.requests.erase("interlude/request");
  protocol.rest.by_name.erase("RequestParams");
  for (const auto& [name, declaration] : protocol.all())
    EXPECT_NE(bare.find(declaration), bare.npos) << declaration;
  for (const auto& [name, types] : protocol.requests) {
    const std::string request =
        concat("RequestType<", types.params, ',', types.result, ",void>('", name, "')");
    EXPECT_NE(bare.find(request), bare.npos) << request;
  }
  expect_only_known_messages(source, protocol);
}

TEST(Protocol, IsWhatTheNeovimPluginAnnotates) {
  const Protocol protocol;
  const std::filesystem::path folder = repository / "host-adapters/neovim/lua/interlude";
  const std::string bare = lua_as_typescript(text_of(folder / "types.lua"));
  for (const auto& [name, declaration] : protocol.sent.by_name)
    EXPECT_NE(bare.find(declaration), bare.npos) << declaration;
  for (const auto& file : std::filesystem::recursive_directory_iterator(folder)) {
    if (file.is_regular_file()) expect_only_known_messages(text_of(file.path()), protocol);
  }
}

TEST(Codec, NamesTheParameterThatIsWrong) {
  const std::pair<json::Text, std::string> cases[] = {
      {"", "id"},
      {R"({"id":"1","choice":"open"})", "id"},
      {R"({"id":1,"choice":"copy_code"})", "choice"},
      {R"({"id":1,"choice":"submit","values":7})", "values"},
      {R"({"id":1,"choice":"paste","address":["a"]})", "address"},
  };
  for (const auto& [text, name] : cases) {
    const auto decoded = decode<AnswerParams>(text);
    ASSERT_FALSE(decoded) << text;
    EXPECT_THAT(decoded.error().message.str(), HasSubstr(concat('"', name, '"')));
  }
  const auto decoded =
      decode<AnswerParams>(R"({"later":1,"id":7,"choice":"copyCode","address":null})");
  ASSERT_TRUE(decoded);
  EXPECT_EQ(decoded->id, 7U);
  EXPECT_EQ(decoded->choice, interaction::Choice::copy_code);
  EXPECT_EQ(decoded->address, std::nullopt);
}

TEST(Codec, LeavesOutWhatIsAbsentAndSendsOnlyUtf8) {
  EXPECT_EQ(encode(Part{Format::txt, "a\xFF"}), "{\"format\":\"txt\",\"text\":\"a\xEF\xBF\xBD\"}");
}

}  // namespace
}  // namespace interlude::editor::protocol

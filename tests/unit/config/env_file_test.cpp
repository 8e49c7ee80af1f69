#include "config/format/env_file.h"

#include "config/format/text_file.h"
#include "unit/config/backend.h"

namespace interlude::config {
namespace {

std::string read_env(std::string_view bytes) {
  const Result<Environment> parsed = parse_env_file(".env", bytes);
  if (!parsed) return parsed.error().message;
  std::string text;
  for (const auto& [name, value] : *parsed) text += concat(name, "=[", value, ']');
  return text;
}

TEST(EnvFile, ReadsTheUsualForms) {
  const std::pair<std::string, std::string> cases[] = {
      {"", ""},
      {"# only a comment", ""},
      {"A=1\r\n\r\n  export B = two words  \rC=", "A=[1]B=[two words]C=[]"},
      {"A=x#y # note\nB= # none", "A=[x#y]B=[]"},
      {R"(A="x # y" # note)", "A=[x # y]"},
      {R"(A="a\nb\"c\\d\e")", "A=[a\nb\"c\\d\\e]"},
      {R"(A='a\n${B}')", R"(A=[a\n${B}])"},
      {"A=`it's \"so\"`", "A=[it's \"so\"]"},
      {"KEY=\"line 1\r\nline 2\"\r\nB=2", "B=[2]KEY=[line 1\nline 2]"},
      {"A=b=c==\nA.B-C: d", "A=[b=c==]A.B-C=[d]"},
      {"A=1\nA=2\nINHERITED\n", "A=[2]"},
      {"export=1", "export=[1]"},
      {"\xEF\xBB\xBF"
       "A=é",
       "A=[é]"},
      {encode_text({"A=é\r\n", "UTF-16LE"}), "A=[é]"},
  };
  for (const auto& [bytes, expected] : cases) EXPECT_EQ(read_env(bytes), expected) << bytes;
}

TEST(EnvFile, NamesTheLineAndQuotesNothing) {
  const std::pair<std::string, std::string> cases[] = {
      {"A=1\nthe secret is here", ".env:2:1: expected NAME=value, or # before a comment"},
      {"=secret", ".env:1:1: expected NAME=value, or # before a comment"},
      {"A=\"secret\nB=2", ".env:1:3: this quote is not closed"},
      {"A='sec'ret", ".env:1:8: there is more text after the closing quote"},
  };
  for (const auto& [bytes, expected] : cases) EXPECT_EQ(read_env(bytes), expected) << bytes;
}

}  // namespace
}  // namespace interlude::config

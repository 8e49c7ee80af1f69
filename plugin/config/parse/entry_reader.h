#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/format/document.h"
#include "config/parse/entry_template.h"

namespace interlude::config {

/// A key's spellings. Messages use the one that the file has.
using Spellings = std::initializer_list<std::string_view>;

/// Reads the members of one object by type, and notes the first that has the wrong one.
class MemberReader {
 public:
  MemberReader(json::Text object, std::optional<Flaw>& flaw) : object_(object), flaw_(flaw) {}

  json::Text object() const { return object_; }
  json::Text value(Spellings key) const { return first_member(object_, key); }
  /// Does nothing if the object has no such member.
  void reject(Spellings key, const SafeText& rule);

  std::string text(Spellings key);
  std::optional<bool> flag(Spellings key);
  std::vector<std::string> list(Spellings key);
  std::vector<std::string> one_or_list(Spellings key);
  /// Members that are null are left out.
  Headers pairs(Spellings key);

 private:
  json::Text object_;
  std::optional<Flaw>& flaw_;
};

/// Reads the keys with which an entry holds its server back, in any tool's spelling. Each is put
/// into `options`, or else becomes the entry's flaw: none is passed over.
void read_restrictions(MemberReader& entry, EntryOptions& options);
/// An entry's `oauth` object, with its variables still to fill in.
OAuthSettings read_oauth_settings(MemberReader oauth);

}  // namespace interlude::config

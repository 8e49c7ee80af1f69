#include "link/look_alike.h"

#include <algorithm>
#include <string>

#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <unicode/uscript.h>
#include <unicode/uspoof.h>

#include "core/text/strings.h"
#include "link/address.h"
#include "link/host_name.h"

namespace interlude::link {
namespace {

/// One label of a host, in its own script.
class Label {
 public:
  explicit Label(std::string_view utf8)
      : text_(icu::UnicodeString::fromUTF8({utf8.data(), static_cast<int32_t>(utf8.size())})) {}

  const icu::UnicodeString& text() const { return text_; }

  template <typename Test>
  bool has(Test test) const {
    for (int32_t i = 0; i < text_.length(); i = text_.moveIndex32(i, 1)) {
      if (test(text_.char32At(i))) return true;
    }
    return false;
  }

  /// That of its first letter.
  UScriptCode script() const {
    UScriptCode found = USCRIPT_COMMON;
    has([&found](UChar32 code) {
      found = script_of(code);
      return found > USCRIPT_INHERITED;
    });
    return found;
  }

  static UScriptCode script_of(UChar32 code) {
    return static_cast<UScriptCode>(u_getIntPropertyValue(code, UCHAR_SCRIPT));
  }

 private:
  icu::UnicodeString text_;
};

bool is_plain_ascii(const icu::UnicodeString& text) {
  return std::all_of(text.getBuffer(), text.getBuffer() + text.length(),
                     [](char16_t unit) { return unit < 0x80; });
}

/// The checks of UTS 39, on one label at a time.
class SpoofChecker {
 public:
  SpoofChecker() : checker_(uspoof_open(&status_)) {
    if (failed()) return;
    // Latin may still stand beside Chinese, Japanese or Korean, as it does in their writing.
    uspoof_setRestrictionLevel(checker_.getAlias(), USPOOF_HIGHLY_RESTRICTIVE);
    uspoof_setChecks(checker_.getAlias(), mixing | hiding, &status_);
  }

  bool failed() const { return U_FAILURE(status_); }

  std::optional<SafeText> disguise_of(const Label& label, UScriptCode top_level) {
    const int32_t faults =
        uspoof_check2UnicodeString(checker_.getAlias(), label.text(), nullptr, &status_);
    if ((faults & mixing) != 0) return "mixes letters of different scripts";
    if ((faults & hiding) != 0) return "holds marks that cannot be seen";

    // Under a top-level domain in its own script, nobody takes the name for a Latin one.
    const UScriptCode script = label.script();
    if (script == top_level && script > USCRIPT_INHERITED && script != USCRIPT_LATIN) return {};
    if (reads_as_ascii(label) || has_unusual_latin(label)) return "imitates plain Latin letters";
    return {};
  }

 private:
  static constexpr int32_t mixing = USPOOF_RESTRICTION_LEVEL | USPOOF_MIXED_NUMBERS;
  static constexpr int32_t hiding = USPOOF_INVISIBLE | USPOOF_HIDDEN_OVERLAY;

  bool reads_as_ascii(const Label& label) {
    icu::UnicodeString skeleton;
    uspoof_getSkeletonUnicodeString(checker_.getAlias(), 0, label.text(), skeleton, &status_);
    return !failed() && is_plain_ascii(skeleton);
  }

  /// Small capitals and phonetic letters, as in "ɢoogle", have skeletons of their own.
  bool has_unusual_latin(const Label& label) {
    const USet* const in_common_use = uspoof_getRecommendedSet(&status_);
    return !failed() && label.has([in_common_use](UChar32 code) {
      return Label::script_of(code) == USCRIPT_LATIN && !uset_contains(in_common_use, code);
    });
  }

  UErrorCode status_ = U_ZERO_ERROR;
  icu::LocalUSpoofCheckerPointer checker_;
};

}  // namespace

std::optional<SafeText> disguise_of(std::string_view host) {
  const std::string name = unicode_host(without_final_dot(host));
  const auto labels = split(name, '.');
  const UScriptCode top_level = Label(labels.back()).script();

  SpoofChecker checker;
  for (const std::string_view text : labels) {
    const Label label(text);
    if (is_plain_ascii(label.text())) continue;
    if (const auto disguise = checker.disguise_of(label, top_level)) return disguise;
  }
  if (checker.failed()) return "could not be checked for look-alike letters";
  return std::nullopt;
}

}  // namespace interlude::link

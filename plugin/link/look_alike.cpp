#include <algorithm>

#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <unicode/uscript.h>
#include <unicode/uspoof.h>

#include "core/text/character.h"
#include "core/text/strings.h"
#include "link/address.h"
#include "link/host_name.h"

namespace interlude::link {
namespace {

constexpr int32_t mixing = USPOOF_RESTRICTION_LEVEL | USPOOF_MIXED_NUMBERS;
constexpr int32_t hiding = USPOOF_INVISIBLE | USPOOF_HIDDEN_OVERLAY;

UScriptCode script_of(UChar32 code) {
  return static_cast<UScriptCode>(u_getIntPropertyValue(code, UCHAR_SCRIPT));
}

UScriptCode script_of_first_letter(std::string_view label) {
  UScriptCode script = USCRIPT_COMMON;
  while (!label.empty() && script <= USCRIPT_INHERITED)
    script = script_of(take_character(label).code);
  return script;
}

bool is_plain_ascii(const icu::UnicodeString& text) {
  return std::all_of(text.getBuffer(), text.getBuffer() + text.length(),
                     [](char16_t unit) { return unit < 0x80; });
}

/// Small capitals and phonetic letters, as in "ɢoogle", have skeletons of their own.
bool has_unusual_latin(std::string_view label, const USet* in_common_use) {
  while (!label.empty()) {
    const UChar32 code = take_character(label).code;
    if (script_of(code) == USCRIPT_LATIN && !uset_contains(in_common_use, code)) return true;
  }
  return false;
}

}  // namespace

// The checks of UTS 39, on one label at a time. Once a call has failed, ICU's others do nothing.
std::optional<SafeText> disguise_of(std::string_view host) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUSpoofCheckerPointer checker(uspoof_open(&status));
  // Latin may still stand beside Chinese, Japanese or Korean, as it does in their writing.
  uspoof_setRestrictionLevel(checker.getAlias(), USPOOF_HIGHLY_RESTRICTIVE);
  uspoof_setChecks(checker.getAlias(), mixing | hiding, &status);
  const USet* const in_common_use = uspoof_getRecommendedSet(&status);

  const std::string name = unicode_host(without_final_dot(host));
  const std::vector<std::string_view> labels = split(name, '.');
  for (const std::string_view label : labels) {
    const auto text = icu::UnicodeString::fromUTF8(std::string(label));
    const int32_t faults = uspoof_check2UnicodeString(checker.getAlias(), text, nullptr, &status);
    icu::UnicodeString skeleton;
    uspoof_getSkeletonUnicodeString(checker.getAlias(), 0, text, skeleton, &status);
    if (U_FAILURE(status)) return "could not be checked for look-alike letters";
    if (is_plain_ascii(text)) continue;
    if ((faults & mixing) != 0) return "mixes letters of different scripts";
    if ((faults & hiding) != 0) return "holds marks that cannot be seen";

    // Under a top-level domain in its own script, nobody takes the name for a Latin one.
    const UScriptCode script = script_of_first_letter(label);
    const bool is_other_script = script > USCRIPT_INHERITED && script != USCRIPT_LATIN;
    if (is_other_script && script == script_of_first_letter(labels.back())) continue;
    if (is_plain_ascii(skeleton) || has_unusual_latin(label, in_common_use)) {
      return "imitates plain Latin letters";
    }
  }
  return std::nullopt;
}

}  // namespace interlude::link

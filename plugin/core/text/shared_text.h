#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace interlude {

/// Text that never changes, so its copies share one buffer.
class SharedText {
 public:
  SharedText() = default;
  SharedText(std::string text) : text_(std::make_shared<const std::string>(std::move(text))) {}
  SharedText(const char* text) : SharedText(std::string(text)) {}

  std::string_view view() const { return text_ ? std::string_view(*text_) : ""; }
  operator std::string_view() const { return view(); }
  size_t size() const { return view().size(); }
  bool empty() const { return view().empty(); }

 private:
  std::shared_ptr<const std::string> text_;
};

}  // namespace interlude

#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "core/ports/listening.h"

namespace interlude::native {

/// Reads one HTTP request from a browser, with Boost.Beast's parser.
class PageReader {
 public:
  PageReader();
  ~PageReader();

  /// The request, once it is whole. Fails for one that is malformed or over 64 KiB in either part.
  Result<std::optional<PageRequest>> feed(std::string_view bytes);

 private:
  class Parser;
  std::unique_ptr<Parser> parser_;
  std::string unparsed_;
};

}  // namespace interlude::native

#include "native/http/page_reader.h"

#include <boost/beast/http/basic_parser.hpp>

#include "core/limits.h"
#include "core/text/text.h"

namespace interlude::native {

namespace beast = boost::beast;

// Browsers send all their cookies for 127.0.0.1, whichever port set them.
constexpr size_t largest_request_part = 64 * limits::kibibyte;

class PageReader::Parser final : public beast::http::basic_parser<true> {
 public:
  PageRequest request;

 private:
  using Text = beast::string_view;
  using Code = beast::error_code;

  void on_request_impl(beast::http::verb, Text method, Text target, int, Code&) override {
    request.method = method;
    request.target = target;
  }
  void on_field_impl(beast::http::field, Text name, Text value, Code&) override {
    request.headers.emplace_back(name, value);
  }
  size_t on_body_impl(Text bytes, Code&) override {
    request.body += bytes;
    return bytes.size();
  }
  size_t on_chunk_body_impl(uint64_t, Text bytes, Code& code) override {
    return on_body_impl(bytes, code);
  }

#if BOOST_VERSION >= 109000
  void on_trailer_field_impl(beast::http::field, Text, Text, Code&) override {}
#endif
  void on_response_impl(int, Text, int, Code&) override {}
  void on_header_impl(Code&) override {}
  void on_body_init_impl(const boost::optional<uint64_t>&, Code&) override {}
  void on_chunk_header_impl(uint64_t, Text, Code&) override {}
  void on_finish_impl(Code&) override {}
};

PageReader::PageReader() : parser_(std::make_unique<Parser>()) {
  parser_->header_limit(largest_request_part);
  parser_->body_limit(largest_request_part);
}

PageReader::~PageReader() = default;

Result<std::optional<PageRequest>> PageReader::feed(std::string_view bytes) {
  unparsed_ += bytes;
  while (!parser_->is_done() && !unparsed_.empty()) {
    beast::error_code code;
    unparsed_.erase(0, parser_->put(boost::asio::buffer(unparsed_), code));
    if (code == beast::http::error::need_more && unparsed_.size() <= largest_request_part) break;
    if (code) return Error{Reason::invalid, safe_text(code.message())};
  }
  if (!parser_->is_done()) return std::nullopt;
  return std::move(parser_->request);
}

}  // namespace interlude::native

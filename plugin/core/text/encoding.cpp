#include "core/text/encoding.h"

#include <algorithm>

#include <sodium/crypto_hash_sha256.h>
#include <sodium/utils.h>

// None of these needs sodium_init, which would read the system's randomness.
namespace interlude {
namespace {

const unsigned char* as_octets(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

std::string base64_in(int variant, std::string_view bytes) {
  std::string out(sodium_base64_encoded_len(bytes.size(), variant), '\0');
  sodium_bin2base64(out.data(), out.size(), as_octets(bytes), bytes.size(), variant);
  out.pop_back();  // The terminator.
  return out;
}

}  // namespace

std::string sha256(std::string_view bytes) {
  std::string digest(crypto_hash_sha256_BYTES, '\0');
  crypto_hash_sha256(reinterpret_cast<unsigned char*>(digest.data()), as_octets(bytes),
                     bytes.size());
  return digest;
}

std::string hex(std::string_view bytes) {
  std::string out(bytes.size() * 2 + 1, '\0');
  sodium_bin2hex(out.data(), out.size(), as_octets(bytes), bytes.size());
  out.pop_back();  // The terminator.
  return out;
}

std::string base64(std::string_view bytes) {
  return base64_in(sodium_base64_VARIANT_ORIGINAL, bytes);
}

std::string base64url(std::string_view bytes) {
  return base64_in(sodium_base64_VARIANT_URLSAFE_NO_PADDING, bytes);
}

std::string escape_html(std::string_view text) {
  std::string out;
  for (const char character : text) {
    switch (character) {
      case '&': out += "&amp;"; break;
      case '<': out += "&lt;"; break;
      case '>': out += "&gt;"; break;
      case '"': out += "&quot;"; break;
      case '\'': out += "&#39;"; break;
      default: out += character;
    }
  }
  return out;
}

bool is_header_name(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](char letter) {
    return letter > ' ' && letter <= '~' &&
           std::string_view(R"("(),/:;<=>?@[\]{})").find(letter) == std::string_view::npos;
  });
}

}  // namespace interlude

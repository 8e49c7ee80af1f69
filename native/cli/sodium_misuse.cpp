#include <cstdlib>

// libsodium's own does the same, and brings along all its ciphers. We use only its digest and
// codecs.
extern "C" [[noreturn]] void sodium_misuse() {
  std::abort();
}

#pragma once

#include <optional>
#include <string>

#include "core/result.h"

/// The system's store of secrets. Each call blocks, for as long as the user takes to unlock it, so
/// none is made on the loop's thread.
namespace interlude::native::secret_store {

Result<> probe();
Result<std::optional<std::string>> load(const std::string& key);
Result<> store(const std::string& key, const std::string& label, const std::string& secret);
Result<> erase(const std::string& key);

}  // namespace interlude::native::secret_store

#pragma once

#include <initializer_list>
#include <string>

namespace interlude::native {

/// The value of the first of these variables that is set and not empty; else empty.
std::string first_variable(std::initializer_list<const char*> names);

/// From $HOME and $SHELL, or else from the user's account.
std::string home_folder();
std::string login_shell();

}  // namespace interlude::native

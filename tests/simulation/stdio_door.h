#pragma once

#include <memory>
#include <vector>

#include "service.h"

namespace interlude::simulation {

/// A service as a program, which crashes now and then. The program has the service's name.
class StdioDoor final : public Door {
 public:
  StdioDoor(Scene& scene, Service& service) : scene_(scene), service_(service) {}

  std::string entry() const override;
  void make_trouble() override;
  void adopt(testing::FakeChild& child);

 private:
  void write(testing::FakeChild& child, const std::string& line);

  Scene& scene_;
  Service& service_;
  /// The newest. The fake machine owns them all.
  testing::FakeChild* child_ = nullptr;
  std::vector<Handle> openers_;
};

}  // namespace interlude::simulation

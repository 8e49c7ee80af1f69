#pragma once

#include <memory>
#include <vector>

#include "service.h"

namespace interlude::simulation {

/// A service as a program, which crashes now and then. The program has the service's name.
class StdioEndpoint final : public Endpoint {
 public:
  StdioEndpoint(Context& context, Service& service) : context_(context), service_(service) {}

  std::string entry() const override;
  void make_trouble() override;
  void adopt(testing::FakeChild& child);

 private:
  void write(testing::FakeChild& child, const std::string& line);

  Context& context_;
  Service& service_;
  /// The newest. The fake machine owns them all.
  testing::FakeChild* child_ = nullptr;
  std::vector<Handle> openers_;
};

}  // namespace interlude::simulation

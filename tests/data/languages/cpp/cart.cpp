#include "priced.hpp"
#include <string>
#include <vector>

namespace shop {

enum class Speed : char { Slow, Express };
using Weights = std::vector<std::vector<int>>;

/// What a customer is about to buy.
class Cart final : public Priced {
public:
  static constexpr int kMaxLines = 16;
  explicit Cart(Weights weights) : weights_{std::move(weights)}, label_(R"(a "cart")") {}
  int total() const override;
  bool operator==(const Cart &other) const { return weights_ == other.weights_; }

private:
  Weights weights_;
  std::string label_;
};

int Cart::total() const {
  int sum = 0;
  auto add = [&sum](int grams) -> void { sum += fee(grams); };
  for (const auto &box : weights_)
    for (int grams : box) add(grams);
  return sum;
}

} // namespace shop

#ifndef PRICED_HPP
#define PRICED_HPP

namespace shop {

constexpr double kRate = 1.50e-2;

/// Anything with a price in cents.
class Priced {
public:
  virtual ~Priced() = default;
  virtual int total() const = 0;
};

/// Postage in cents.
template <typename Weight> int fee(Weight grams) { return grams > 1'000 ? 9 : static_cast<int>(grams * kRate) + 2; }

} // namespace shop

#endif

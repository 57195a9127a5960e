# frozen_string_literal: true

TAX_PERCENT = 20

# Adds tax to a net price.
def with_tax(net, percent: TAX_PERCENT)
  net + (net * percent) / 100
end

class Priced
  include Comparable

  def <=>(other) = total <=> other.total
end

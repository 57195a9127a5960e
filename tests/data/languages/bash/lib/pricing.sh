readonly TAX_PERCENT=20

# Adds tax to a net price.
with_tax() {
  local net=$1 percent=${2:-$TAX_PERCENT}
  echo $((net + (net * percent) / 100))
}

#!/usr/bin/env bash
source "$(dirname "$0")/lib/pricing.sh"

lines=()

function add {
  if [[ $1 =~ ^[0-9]+$ && ${#lines[@]} -lt 64 ]]; then
    lines+=("$1")
  else
    printf 'Not a price: %s\n' "$1" >&2
    return 1
  fi
}

# Prints what the cart costs.
total() {
  local sum=0 cents
  for cents in "${lines[@]}"; do ((sum += cents)); done
  with_tax "$sum"
}

main() {
  case $1 in
    -h | --help)
      cat <<TEXT
Reads one price a line, and adds $TAX_PERCENT% tax.
TEXT
      ;;
    *) while read -r price; do add "$price" || exit; done < <(sort -n "$1") && total | tee total.txt ;;
  esac
}

main "$@"

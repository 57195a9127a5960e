# What `trueup import` has brought over, so that it never undoes a later edit, unlink or deletion.
# To import a deleted belief again, delete its line.
version: 1
imported:
  "docs rule::8db6caf97272cd92": ["mem:464020869b", "+884c9e2e 683921c7 9af96ded fa3321af"]

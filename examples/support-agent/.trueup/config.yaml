version: 1
agent:
  tools:
    lookup_order: read
    refund_policy: read
    refund: write
    close_account: write

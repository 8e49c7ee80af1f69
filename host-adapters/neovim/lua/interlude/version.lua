return {
  release = '0.2.0',
  -- Of docs/protocol.md. A backend that speaks another is refused.
  protocol = 1,
}

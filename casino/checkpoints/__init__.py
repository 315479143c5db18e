"""The signed Merkle log that seals every stream: see docs/proof.md.

`sealing` adds to it, `proofs` serves it, `inspection` checks it for the audit, `keys` replaces
its key, and `restarting` begins a new one after a restore.
"""

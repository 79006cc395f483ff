"""The lockstep machinery that both games share. Private: programs use what `sim` itself exports."""

ExUnit.start(seed: 1, timeout: :infinity)

defmodule Flang.Evaluation do
  @moduledoc false
  # Limits, constants and the failure of a turn.

  alias Flang.{Failure, Number, Text}

  # The steps that are left, and the limits of steps and of depth.
  @type meter :: {:atomics.atomics_ref(), integer(), integer()}

  @max_depth 250_000

  @spec meter(integer(), integer()) :: meter()
  def meter(steps, depth), do: {counter(steps), steps, min(depth, @max_depth)}

  @spec fresh_meter(meter()) :: meter()
  def fresh_meter({_left, steps, depth}), do: {counter(steps), steps, depth}

  @spec turn_meter(Number.t()) :: meter()
  def turn_meter(steps) do
    allowed = if is_integer(steps), do: steps, else: 2 ** 53
    {counter(allowed), 1_000_000, 10_000}
  end

  defp counter(steps) do
    left = :atomics.new(1, [])
    :atomics.put(left, 1, steps)
    left
  end

  @spec full_depth(meter()) :: integer()
  def full_depth({_left, _steps, depth}), do: depth

  @spec is_spent(meter()) :: boolean()
  def is_spent({left, _steps, _depth}), do: :atomics.get(left, 1) < 0

  @spec step(meter()) :: nil
  def step({left, _steps, _depth}) do
    if :atomics.sub_get(left, 1, 1) < 0 do
      Failure.fail("FLANG_RECURSION_LIMIT", "", "the evaluation takes more steps than the limit")
    end
  end

  @spec deeper(integer()) :: integer()
  def deeper(depth) when depth > 1, do: depth - 1
  def deeper(_), do: Failure.fail("FLANG_RECURSION_LIMIT", "", "calls nest deeper than the limit")

  @spec same_reference(term(), term()) :: boolean()
  def same_reference(a, b), do: :erts_debug.same(a, b)

  # The function is the key, so a module that is loaded anew computes its constants anew.
  @spec constant((() -> value)) :: value when value: term()
  def constant(compute) do
    with :unknown <- :persistent_term.get(compute, :unknown) do
      :persistent_term.put(compute, compute.())
      :persistent_term.get(compute)
    end
  end

  # No supervisor may hide an unsound proof.
  @spec catching(atom(), (() -> tuple())) :: tuple()
  def catching(shape, turn) do
    turn.()
  rescue
    failure in Failure ->
      if failure.code == "FLANG_UNSOUND", do: reraise(failure, __STACKTRACE__)
      {shape, Text.new(failure.code)}
  end
end

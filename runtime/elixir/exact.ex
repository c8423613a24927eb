defmodule Flang.Exact do
  @moduledoc false
  # The arithmetic of exact integers, on the BEAM's own. One is a list of digits in base 2^22,
  # lowest first, with no high zero.

  alias Flang.{Failure, Items}

  @spec exact_sum(Items.t(), Items.t()) :: Items.t()
  def exact_sum(a, b), do: on_digits(a, b, &+/2)

  @spec exact_difference(Items.t(), Items.t()) :: Items.t()
  def exact_difference(a, b), do: on_digits(a, b, &-/2)

  @spec exact_product(Items.t(), Items.t()) :: Items.t()
  def exact_product(a, b), do: on_digits(a, b, &*/2)

  @spec exact_quotient(Items.t(), Items.t()) :: Items.t()
  def exact_quotient(a, b), do: on_digits(a, b, &div/2)

  @spec exact_remainder(Items.t(), Items.t()) :: Items.t()
  def exact_remainder(a, b), do: on_digits(a, b, &rem/2)

  @spec exact_common_factor(Items.t(), Items.t()) :: Items.t()
  def exact_common_factor(a, b), do: on_digits(a, b, &Integer.gcd/2)

  defp on_digits(a, b, operate) do
    to_digits(operate.(from_digits(a), from_digits(b)))
  rescue
    SystemLimitError -> Failure.fail("FLANG_MEMORY", "", "an exact number is too large")
  end

  defp from_digits(list) do
    bits = for digit <- :lists.reverse(Items.to_list(list)), into: <<>>, do: <<digit::22>>
    :binary.decode_unsigned(<<0::size(8 - rem(bit_size(bits), 8)), bits::bitstring>>)
  end

  defp to_digits(number) do
    bytes = :binary.encode_unsigned(number)
    bits = <<0::size(22 - rem(bit_size(bytes), 22)), bytes::binary>>
    digits = for <<digit::22 <- bits>>, do: digit
    digits |> Enum.drop_while(&(&1 === 0)) |> :lists.reverse() |> Items.new()
  end
end

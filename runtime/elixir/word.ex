defmodule Flang.Word do
  @moduledoc false
  # Machine words are integers. An operation takes the word's type last, and wraps.

  import Bitwise

  alias Flang.{Failure, Number}

  @type type :: :i8 | :i16 | :i32 | :i64 | :u8 | :u16 | :u32 | :u64

  @spec wrap(integer(), type()) :: integer()
  for bits <- [8, 16, 32, 64] do
    half = 1 <<< (bits - 1)
    mask = 2 * half - 1
    def wrap(x, unquote(:"u#{bits}")), do: x &&& unquote(mask)
    def wrap(x, unquote(:"i#{bits}")), do: (x + unquote(half) &&& unquote(mask)) - unquote(half)
  end

  for bits <- [8, 16, 32, 64], sign <- ["i", "u"] do
    defp width(unquote(:"#{sign}#{bits}")), do: unquote(bits)
  end

  @spec fits?(term(), type()) :: boolean()
  def fits?(x, type), do: is_integer(x) and wrap(x, type) === x

  @spec plus(integer(), integer(), type()) :: integer()
  def plus(a, b, type), do: wrap(a + b, type)

  @spec minus(integer(), integer(), type()) :: integer()
  def minus(a, b, type), do: wrap(a - b, type)

  @spec times(integer(), integer(), type()) :: integer()
  def times(a, b, type), do: wrap(a * b, type)

  @spec divide(integer(), integer(), type()) :: integer()
  def divide(a, b, type), do: wrap(div(a, b), type)

  @spec modulo(integer(), integer(), type()) :: integer()
  def modulo(a, b, _type), do: rem(a, b)

  @spec high_product(integer(), integer(), type()) :: integer()
  def high_product(a, b, type), do: (a * b) >>> width(type)

  @spec bit_and(integer(), integer(), type()) :: integer()
  def bit_and(a, b, _type), do: a &&& b

  @spec bit_or(integer(), integer(), type()) :: integer()
  def bit_or(a, b, _type), do: a ||| b

  @spec bit_xor(integer(), integer(), type()) :: integer()
  def bit_xor(a, b, _type), do: bxor(a, b)

  @spec bit_not(integer(), type()) :: integer()
  def bit_not(a, type), do: wrap(bnot(a), type)

  @spec shift_left(integer(), Number.t(), type()) :: integer()
  def shift_left(a, count, type), do: wrap(a <<< min(Number.whole(count), 64), type)

  @spec shift_right(integer(), Number.t(), type()) :: integer()
  def shift_right(a, count, _type), do: a >>> min(Number.whole(count), 64)

  @spec rotate_left(integer(), Number.t(), type()) :: integer()
  def rotate_left(a, count, type), do: rotate(a, Number.whole(count), type)

  @spec rotate_right(integer(), Number.t(), type()) :: integer()
  def rotate_right(a, count, type), do: rotate(a, -Number.whole(count), type)

  defp rotate(a, count, type) do
    size = width(type)
    by = count &&& size - 1
    bits = a &&& (1 <<< size) - 1
    wrap(bits <<< by ||| bits >>> (size - by), type)
  end

  @spec convert(Number.t(), type() | :number) :: integer()
  def convert(x, :number), do: x
  def convert(x, type), do: wrap(Number.whole(x), type)

  @spec need_plus(integer(), integer(), String.t(), type()) :: nil
  def need_plus(a, b, site, type), do: need(fits?(a + b, type), a, "plus", b, site, type)

  @spec need_minus(integer(), integer(), String.t(), type()) :: nil
  def need_minus(a, b, site, type), do: need(fits?(a - b, type), a, "minus", b, site, type)

  @spec need_times(integer(), integer(), String.t(), type()) :: nil
  def need_times(a, b, site, type), do: need(fits?(a * b, type), a, "times", b, site, type)

  @spec need_divide(integer(), integer(), String.t(), type()) :: nil
  def need_divide(a, b, site, type) do
    need(b !== 0 and fits?(div(a, b), type), a, "divided by", b, site, type)
  end

  @spec need_modulo(integer(), integer(), String.t(), type()) :: nil
  def need_modulo(a, b, site, type), do: need(b !== 0, a, "modulo", b, site, type)

  defp need(true, _a, _operator, _b, _site, _type), do: nil

  defp need(false, a, operator, b, site, type) do
    Failure.fail("FLANG_OVERFLOW", site, "#{a} #{operator} #{b} is no #{type}")
  end

  @spec need_conversion(Number.t(), term(), String.t(), type() | :number) :: nil
  def need_conversion(x, _sample, site, type) do
    if not converts?(Number.whole(x), type) do
      Failure.fail(
        "FLANG_OVERFLOW",
        site,
        "#{Number.format(x)} is out of range for the conversion"
      )
    end
  end

  defp converts?(x, :number), do: abs(x) < 1 <<< 53
  defp converts?(x, type), do: fits?(x, type)

  @spec need_count(Number.t(), Number.t(), String.t()) :: nil
  def need_count(count, greatest, site) do
    if count === :infinity or not Number.in_range(count, 0, greatest) do
      Failure.fail(
        "FLANG_BUILTIN_ARGS",
        site,
        "a word cannot be moved by #{Number.format(count)} bits"
      )
    end
  end
end

defmodule Flang.Text do
  @moduledoc false
  # flang's strings are binaries in big-endian UTF-32. A position is then an offset, and the order
  # of binaries is the order of code points.

  import Kernel, except: [length: 1]

  alias Flang.{Failure, Items, Number}

  @type t :: binary()

  @most_bytes 2 ** 31
  # Below this size, copying is cheaper than a binary with room to grow.
  @short_bytes 256
  @blanks ~c"\t\n\v\f\r \u00A0\u1680\u2028\u2029\u202F\u205F\u3000\uFEFF" ++
            Enum.to_list(0x2000..0x200A)

  @spec new(String.t()) :: t()
  def new(string), do: IO.iodata_to_binary(for <<code::utf8 <- string>>, do: <<code::32>>)

  @spec to_utf8(t()) :: String.t()
  def to_utf8(text), do: :unicode.characters_to_binary(codes(text))

  defp codes(text), do: for(<<code::32 <- text>>, do: code)

  @spec length(t()) :: non_neg_integer()
  def length(text), do: div(byte_size(text), 4)

  @spec is_empty(t()) :: boolean()
  def is_empty(text), do: byte_size(text) === 0

  @spec head(t()) :: t()
  def head(text), do: binary_part(text, 0, 4)

  @spec tail(t()) :: t()
  def tail(text), do: from(text, 4)

  defp from(text, offset), do: binary_part(text, offset, byte_size(text) - offset)

  @spec item(t(), Number.t(), integer()) :: t()
  def item(text, position, base), do: binary_part(text, 4 * Number.offset(position, base), 4)

  @spec need_item(t(), Number.t(), integer(), String.t()) :: nil
  def need_item(text, position, base, site),
    do: Number.need_position(length(text), position, base, site)

  @spec substring(t(), Number.t(), Number.t(), integer()) :: t()
  def substring(text, first, last, base) do
    offset = Number.offset(first, base)
    binary_part(text, 4 * offset, 4 * (Number.offset(last, 0) - offset))
  end

  @spec need_substring(t(), Number.t(), Number.t(), integer(), String.t()) :: nil
  def need_substring(text, first, last, base, site) do
    {low, high} = {Number.whole(first), Number.whole(last)}

    if low === nil or high === nil or low < base or low - base > high or high > length(text) do
      range = "from #{Number.format(first)} to #{Number.format(last)}"

      Failure.fail(
        "FLANG_BUILTIN_ARGS",
        site,
        "there is no substring #{range} in a length of #{length(text)}"
      )
    end
  end

  # The BEAM extends in place a binary that was last made by extending one.
  @spec concat([t(), ...]) :: t()
  def concat([first | rest] = pieces) do
    need_size(pieces)

    if byte_size(first) < @short_bytes,
      do: IO.iodata_to_binary(pieces),
      else: :lists.foldl(&<<&2::binary, &1::binary>>, first, rest)
  end

  @spec join(Items.t(), t()) :: t()
  def join(list, separator) do
    pieces = :lists.join(separator, Items.to_list(list))
    need_size(pieces)
    IO.iodata_to_binary(pieces)
  end

  defp need_size(pieces) do
    if IO.iodata_length(pieces) > @most_bytes,
      do: Failure.fail("FLANG_MEMORY", "", "a string is too long")
  end

  @spec split(t(), t()) :: Items.t()
  def split(text, separator) do
    Items.new(pieces(text, :binary.compile_pattern(separator), byte_size(separator)))
  end

  defp pieces(text, pattern, size) do
    case find(text, pattern, 0) do
      nil -> [text]
      at -> [binary_part(text, 0, at) | pieces(from(text, at + size), pattern, size)]
    end
  end

  # Bytes may also match across the border of two characters.
  defp find(text, pattern, start) do
    case :binary.match(text, pattern, scope: {start, byte_size(text) - start}) do
      :nomatch -> nil
      {at, _} when rem(at, 4) === 0 -> at
      {at, _} -> find(text, pattern, at + 1)
    end
  end

  @spec contains(t(), t()) :: boolean()
  def contains(_text, ""), do: true
  def contains(text, <<code::32>>), do: has_code?(text, code)
  def contains(text, part), do: find(text, part, 0) !== nil

  defp has_code?(<<first::32, rest::binary>>, code), do: first === code or has_code?(rest, code)
  defp has_code?(<<>>, _code), do: false

  @spec begins_with(t(), t()) :: boolean()
  def begins_with(text, prefix) do
    byte_size(text) >= byte_size(prefix) and binary_part(text, 0, byte_size(prefix)) === prefix
  end

  @spec decompose(t()) :: Items.t()
  def decompose(text), do: Items.new(for <<code::32 <- text>>, do: <<code::32>>)

  @spec compare(t(), t()) :: -1 | 0 | 1
  def compare(left, right) when left < right, do: -1
  def compare(left, right), do: if(left === right, do: 0, else: 1)

  @spec code(t()) :: non_neg_integer()
  def code(<<code::32, _::binary>>), do: code

  @spec from_code(Number.t()) :: t()
  def from_code(code), do: <<Number.offset(code, 0)::32>>

  @spec need_code(Number.t(), String.t()) :: nil
  def need_code(code, site) do
    if not Number.in_range(code, 0, 0x10FFFF) or code in 0xD800..0xDFFF do
      Failure.fail("FLANG_BUILTIN_ARGS", site, "no character has the code #{Number.format(code)}")
    end
  end

  @spec hash(t()) :: t()
  def hash(text), do: new(Base.encode16(:crypto.hash(:sha256, to_utf8(text)), case: :lower))

  # Booleans and null are spelled in Russian, whatever the program's keywords.
  @spec to_text(Number.t() | boolean() | nil) :: t()
  def to_text(true), do: <<"да"::utf32>>
  def to_text(false), do: <<"нет"::utf32>>
  def to_text(nil), do: <<"ничто"::utf32>>
  def to_text(number), do: new(Number.format(number))

  # What is no numeral has been refused by a guard, or its result is not looked at.
  @spec to_number(t()) :: Number.t()
  def to_number(text), do: numeral(text) || 0

  defp numeral(text) do
    trim = fn codes -> codes |> Enum.drop_while(&(&1 in @blanks)) |> Enum.reverse() end
    text |> codes() |> trim.() |> trim.() |> List.to_string() |> Number.parse()
  end

  @spec numeral_fault(t()) :: t()
  def numeral_fault(text) do
    case numeral(text) do
      nil -> new("#{quoted(text)} is not a decimal numeral")
      x when x in [:infinity, :neg_infinity] -> new("#{quoted(text)} is too large for a number")
      _ -> ""
    end
  end

  @spec need_numeral(t(), String.t()) :: nil
  def need_numeral(text, site) do
    fault = numeral_fault(text)
    if fault != "", do: Failure.fail("FLANG_BUILTIN_ARGS", site, to_utf8(fault))
  end

  defp quoted(text), do: ~s("#{Enum.map(codes(text), &escape/1)}")

  for {code, letter} <- Enum.zip(~c"\a\b\f\n\r\t\v\"\\", ~c"abfnrtv\"\\") do
    defp escape(unquote(code)), do: <<?\\, unquote(letter)>>
  end

  defp escape(code) when code in 0x20..0x7E, do: <<code>>
  defp escape(code) when code < 0x80, do: "\\x" <> hex(<<code>>)

  defp escape(code) do
    cond do
      visible?(code) -> <<code::utf8>>
      code < 0x10000 -> "\\u" <> hex(<<code::16>>)
      true -> "\\U" <> hex(<<code::32>>)
    end
  end

  # Controls, blanks, format characters, those for private use, and non-characters.
  # Every target has this list, so that the text depends on no version of Unicode.
  @unprintable [0x0..0x1F, 0x7F..0xA0, 0xAD..0xAD, 0x600..0x605] ++
                 [0x61C..0x61C, 0x6DD..0x6DD, 0x70F..0x70F, 0x890..0x891] ++
                 [0x8E2..0x8E2, 0x1680..0x1680, 0x180E..0x180E, 0x2000..0x200F] ++
                 [0x2028..0x202F, 0x205F..0x206F, 0x3000..0x3000, 0xD7FC..0xF8FF] ++
                 [0xFDD0..0xFDEF, 0xFEFF..0xFEFF, 0xFFEF..0xFFFB, 0x110BD..0x110BD] ++
                 [0x110CD..0x110CD, 0x13430..0x1343F, 0x1BCA0..0x1BCA3, 0x1D173..0x1D17A] ++
                 [0x323B0..0xE00FF, 0xE01F0..0x10FFFF]

  defp visible?(code),
    do: rem(code, 0x10000) < 0xFFFE and not Enum.any?(@unprintable, &(code in &1))

  defp hex(bytes), do: Base.encode16(bytes, case: :lower)
end

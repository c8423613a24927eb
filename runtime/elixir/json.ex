defmodule Flang.JSON do
  @moduledoc false
  # JSON, which OTP has only from release 27. A number is kept as its numeral.

  @type t :: nil | boolean() | {:numeral, String.t()} | String.t() | [t()] | %{String.t() => t()}

  @spec read(binary()) :: {:ok, t()} | :error | :not_unicode
  def read(text) do
    {value, rest} = value(skip(text))
    if skip(rest) == "", do: {:ok, value}, else: :error
  catch
    :malformed -> :error
    :not_unicode -> :not_unicode
  end

  defp skip(<<blank, rest::binary>>) when blank in ~c" \t\r\n", do: skip(rest)
  defp skip(text), do: text

  defp value("null" <> rest), do: {nil, rest}
  defp value("true" <> rest), do: {true, rest}
  defp value("false" <> rest), do: {false, rest}
  defp value("\"" <> rest), do: string(rest, [])
  defp value("[" <> rest), do: sequence(skip(rest), ?], &value/1)

  defp value("{" <> rest) do
    {members, rest} = sequence(skip(rest), ?}, &member/1)
    {Map.new(members), rest}
  end

  defp value(text) do
    case Regex.run(~r/\A-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/, text) do
      [numeral] -> {{:numeral, numeral}, String.replace_prefix(text, numeral, "")}
      nil -> throw(:malformed)
    end
  end

  defp member(text) do
    with "\"" <> rest <- text, {key, rest} = string(rest, []), ":" <> rest <- skip(rest) do
      {value, rest} = value(skip(rest))
      {{key, value}, rest}
    else
      _ -> throw(:malformed)
    end
  end

  defp sequence(<<close, rest::binary>>, close, _part), do: {[], rest}
  defp sequence(text, close, part), do: parts(text, close, part, [])

  defp parts(text, close, part, earlier) do
    {one, rest} = part.(text)

    case skip(rest) do
      "," <> rest -> parts(skip(rest), close, part, [one | earlier])
      <<^close, rest::binary>> -> {Enum.reverse([one | earlier]), rest}
      _ -> throw(:malformed)
    end
  end

  defp string("\"" <> rest, read), do: {IO.iodata_to_binary(Enum.reverse(read)), rest}

  defp string(<<"\\u", digits::binary-4, rest::binary>>, read) do
    {character, rest} = character(unit(digits), rest)
    string(rest, [character | read])
  end

  for {letter, code} <- Enum.zip(~c"bfnrt\"\\/", ~c"\b\f\n\r\t\"\\/") do
    defp string(<<?\\, unquote(letter), rest::binary>>, read),
      do: string(rest, [unquote(code) | read])
  end

  defp string(<<code, rest::binary>>, read) when code in 0x20..0x7F and code != ?\\,
    do: string(rest, [code | read])

  defp string(<<code::utf8, rest::binary>>, read) when code > 0x7F,
    do: string(rest, [<<code::utf8>> | read])

  defp string(<<byte, _::binary>>, _read) when byte > 0x7F, do: throw(:not_unicode)
  defp string(_, _), do: throw(:malformed)

  defp unit(digits) do
    case Base.decode16(digits, case: :mixed) do
      {:ok, <<unit::16>>} -> unit
      :error -> throw(:malformed)
    end
  end

  defp character(code, rest) when code not in 0xD800..0xDFFF, do: {<<code::utf8>>, rest}

  defp character(high, rest) do
    with <<"\\u", digits::binary-4, later::binary>> <- rest,
         <<code::utf16>> <- <<high::16, unit(digits)::16>> do
      {<<code::utf8>>, later}
    else
      _ -> throw(:not_unicode)
    end
  end

  # Every target escapes the same characters, so that their replies are equal byte for byte.
  @spec quoted(String.t()) :: iolist()
  def quoted(string), do: [?", for(<<code::utf8 <- string>>, do: escape(code)), ?"]

  for {code, letter} <- Enum.zip(~c"\b\f\n\r\t\"\\", ~c"bfnrt\"\\") do
    defp escape(unquote(code)), do: <<?\\, unquote(letter)>>
  end

  defp escape(code) when code < 0x20 or code in [?<, ?>, ?&, 0x2028, 0x2029] do
    ["\\u", Base.encode16(<<code::16>>, case: :lower)]
  end

  defp escape(code) when code < 0x80, do: code
  defp escape(code), do: <<code::utf8>>
end

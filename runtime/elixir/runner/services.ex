defmodule Flang.Services do
  @moduledoc false
  # Calls the scheduler, which is written in flang and compiled with the program. A record crosses
  # as a map, a variant as its name and a map, and a handle as it is.

  alias Flang.{Evaluation, Failure, Items, Program, Text}

  @compile {:no_warn_undefined, Program}

  @type handle :: {:handle, term()}

  # The scheduler limits each turn itself.
  @spec call(String.t(), [term()]) :: term()
  def call(name, arguments) do
    service =
      Program.service(name) || Failure.fail("FLANG_PROCESS", "", "the program has no processes")

    meter = Evaluation.meter(0x7FFF_FFFF_FFFF_FFFF, 1_000_000)
    plain(service.(Items.new(Enum.map(arguments, &wire/1)), meter))
  end

  @spec settings(%{String.t() => String.t()}) :: [map()]
  def settings(request),
    do: for({key, value} <- Enum.sort(request), do: %{"key" => key, "value" => value})

  defp wire({:handle, _} = handle), do: handle
  defp wire(value) when is_boolean(value), do: {:boolean, value}
  defp wire(value) when is_integer(value), do: {:number, value}
  defp wire(value) when is_binary(value), do: {:string, Text.new(value)}
  defp wire(items) when is_list(items), do: {:list, Enum.map(items, &wire/1)}

  defp wire(fields) when is_map(fields),
    do: {:record, for({name, value} <- fields, do: {name, wire(value)})}

  defp plain({:handle, _} = handle), do: handle
  defp plain({:string, text}), do: Text.to_utf8(text)
  defp plain({:list, items}), do: Enum.map(items, &plain/1)
  defp plain({:record, fields}), do: Map.new(fields, fn {name, value} -> {name, plain(value)} end)
  defp plain({:variant, {name, fields}}), do: {name, plain({:record, fields})}
  defp plain({_, scalar}), do: scalar
end

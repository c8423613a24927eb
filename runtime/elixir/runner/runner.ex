defmodule Flang.Runner do
  @moduledoc """
  Answers requests of the runner protocol, one on each line of standard input. With
  `--placement FILE --node NAME`, runs that node's share of the processes instead.
  """

  alias Flang.{Evaluation, Failure, Items, JSON, Program, Tagged, Work}

  # The program is compiled apart from the runtime.
  @compile {:no_warn_undefined, Program}

  @spec main([String.t()]) :: :ok
  def main(arguments) do
    :ok = :io.setopts(:standard_io, binary: true, encoding: :latin1)
    log_to_standard_error()
    if arguments == [], do: serve(), else: be_node(arguments)
  end

  # OTP's reports would otherwise land among the replies.
  defp log_to_standard_error do
    Enum.each(:logger.get_handler_ids(), &:logger.remove_handler/1)
    handler = %{level: :warning, config: %{type: :standard_error}}
    :ok = :logger.add_handler(:default, :logger_std_h, handler)
  end

  defp be_node(arguments) do
    case Failure.attempt(fn ->
           arguments |> flags() |> then(&Work.node(&1.placement, &1.node, &1[:run]))
         end) do
      {:ok, {report, losses}} ->
        IO.binwrite([report, ?\n])
        own_up(losses)

      {:error, failure} ->
        IO.binwrite([refusal(failure), ?\n])
        System.halt(1)
    end
  end

  defp own_up(%{dropped: 0, mail: 0, has_timers: false}), do: :ok

  defp own_up(%{dropped: dropped, mail: mail, has_timers: has_timers}) do
    timers = if has_timers, do: ", and timers that never fired", else: ""
    IO.puts(:stderr, "FLANG_LOST: messages dropped: #{dropped}, left waiting: #{mail}#{timers}")
    System.halt(1)
  end

  defp flags(arguments) do
    with {flags, [], []} <-
           OptionParser.parse(arguments, strict: [placement: :string, node: :string, run: :string]),
         %{placement: _, node: _} = flags <- Map.new(flags) do
      flags
    else
      _ -> refuse("a runner takes no arguments, or --placement FILE --node NAME [--run TITLE]")
    end
  end

  defp serve do
    with line when is_binary(line) <- IO.binread(:stdio, :line) do
      request = line |> String.replace_prefix("\uFEFF", "") |> String.trim()
      if request != "", do: IO.binwrite([reply(request), ?\n])
      serve()
    else
      _end -> :ok
    end
  end

  @doc "The reply to one request."
  @spec reply(binary()) :: iodata()
  def reply(line) do
    case Failure.attempt(fn -> answer(JSON.read(line)) end) do
      {:ok, reply} -> reply
      {:error, failure} -> refusal(failure)
    end
  end

  defp refusal(%Failure{code: code, message: message}) do
    [~s({"ok":false,"code":), JSON.quoted(code), ~s(,"message":), JSON.quoted(message), ?}]
  end

  defp answer({:ok, %{"run" => _} = settings}) do
    if not Enum.all?(Map.values(settings), &is_binary/1),
      do: refuse("every value in a request for a run is a string")

    Work.run(settings)
  end

  defp answer({:ok, request}) when is_map(request) do
    {steps, depth} = Program.limits()
    meter = Evaluation.meter(limit(request["steps"], steps), limit(request["depth"], depth))
    arguments = with nil <- request["args"], do: []
    if not is_list(arguments), do: malformed()
    entry = example(request["example"]) || function(request["fn"])
    value = entry.(Items.new(Enum.map(arguments, &Tagged.read/1)), meter)
    [~s({"ok":true,"value":), Tagged.write(value), ?}]
  end

  defp answer({:ok, _}), do: malformed()
  defp answer(:error), do: refuse("the request is not JSON")
  defp answer(:not_unicode), do: refuse("the request is not Unicode text")

  defp limit(nil, usual), do: usual
  defp limit(digits, _usual), do: integer(digits)

  defp integer(digits) do
    case is_binary(digits) and Integer.parse(digits) do
      {value, ""} when abs(value) <= 0x7FFF_FFFF_FFFF_FFFF -> value
      _ -> malformed()
    end
  end

  defp example(nil), do: nil
  defp example({:numeral, digits}), do: Program.example(integer(digits))
  defp example(_), do: malformed()

  defp function(nil), do: refuse(~s(the request has no "fn"))

  defp function(name) when is_binary(name) do
    Program.function(name) ||
      Failure.fail("FLANG_UNKNOWN_NAME", "", "there is no function «#{name}»")
  end

  defp function(_), do: malformed()

  @spec malformed() :: no_return()
  defp malformed do
    refuse(
      ~s(a request is an object: "fn" is a string, "args" an array, "steps" and "depth" digits in strings)
    )
  end

  @spec refuse(String.t()) :: no_return()
  defp refuse(message), do: Failure.fail("CLI", "", message)
end

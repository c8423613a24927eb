defmodule Flang.Work do
  @moduledoc false
  # Starts working mode, for one run or as a node.

  alias Flang.{Failure, Keeper, Links, Native, Placement, Program, Services}

  @compile {:no_warn_undefined, Program}

  # Timers wait in real time, so a run that is asked for might otherwise never answer.
  @deadline_seconds 60

  # Gives the reply to a request for a run. One worker means the seeded scheduler.
  @spec run(%{String.t() => String.t()}) :: String.t()
  def run(request) do
    case Program.service("open") && open(request, Links.new(%{})) do
      nil -> Services.call("run", [Services.settings(request)])
      keeper -> keeper |> Keeper.start() |> await(@deadline_seconds * 1000) |> elem(0)
    end
  end

  defp open(request, links) do
    case Services.call("open", [Services.settings(request), Links.elsewhere(links)]) do
      {"Opened", %{"session" => session, "workers" => workers, "most-turns" => turns}} ->
        %Keeper{
          session: session,
          title: request["run"] || "",
          workers: workers,
          turns_left: turns,
          links: links
        }

      {"Refused", %{"message" => message}} ->
        Failure.fail("CLI", "", message)

      {"Seeded", _} ->
        nil
    end
  end

  # Runs a node until its input ends or a failure escapes, and gives its last report and what it has
  # lost. It writes a report for each line of input too.
  @spec node(Path.t(), String.t(), String.t() | nil) :: {String.t(), map()}
  def node(file, name, title) do
    request = %{"workers" => "1024", "journal" => "0", "turns" => "#{2 ** 53 - 1}"}
    request = if title, do: Map.put(request, "run", title), else: request

    keeper =
      open(request, Placement.join(file, name)) ||
        Failure.fail("FLANG_PROCESS", "", "there is no run «#{title}»")

    {pid, _} = started = Keeper.start(keeper)

    spawn_link(fn ->
      Enum.each(IO.binstream(:stdio, :line), fn _ -> Keeper.report(pid) end)
      Keeper.finish(pid)
    end)

    await(started, :infinity)
  end

  defp await({pid, monitor} = started, timeout, losses \\ nil) do
    receive do
      {^pid, {:so_far, report}} ->
        IO.binwrite([report, ?\n])
        await(started, timeout)

      {^pid, {:lost, counts}} ->
        await(started, timeout, counts)

      {^pid, result} ->
        Process.demonitor(monitor, [:flush])
        {Native.unwrap(result), losses}

      {:DOWN, ^monitor, :process, _, reason} ->
        Failure.fail("FLANG_INTERNAL", "", Exception.format_exit(reason))
    after
      timeout ->
        Process.demonitor(monitor, [:flush])
        Keeper.finish(pid)
        Failure.fail("FLANG_PROCESS", "", "the run has not ended in #{@deadline_seconds} seconds")
    end
  end
end

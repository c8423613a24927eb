defmodule Flang.Tree do
  @moduledoc false
  # The OTP supervisors, one for each of the program's that has a process below it. Each holds its
  # declared processes, the supervisors below it, and a DynamicSupervisor for spawned processes.
  #
  # Strategies and thresholds are not OTP's to apply: the keeper asks the program's policy, and
  # starts and stops children accordingly.

  alias Flang.Actor

  @enforce_keys [:root, :homes]
  defstruct [:root, :homes]

  # For each kind of process: its name, its supervisor, and that of its spawned processes.
  @type t :: %__MODULE__{root: pid(), homes: %{pos_integer() => {String.t(), pid(), pid()}}}

  # OTP's own restarts are only those of processes that were killed from outside.
  @options [strategy: :one_for_one, max_restarts: 1000, max_seconds: 1]

  @spec start_link([map()]) :: t()
  def start_link(outline) do
    {:ok, root} = Supervisor.start_link([], @options)

    homes =
      for {%{"name" => name, "supervisors" => path}, kind} <- Enum.with_index(outline, 1),
          into: %{} do
        home = Enum.reduce(path, root, &branch(&2, &1, {Supervisor, :start_link, [[], @options]}))
        {kind, {name, home, branch(home, :spawned, {DynamicSupervisor, :start_link, [@options]})}}
      end

    %__MODULE__{root: root, homes: homes}
  end

  # One that came back would be empty, so its loss ends the run instead.
  defp branch(parent, id, start) do
    case Supervisor.start_child(parent, %{
           id: id,
           start: start,
           type: :supervisor,
           restart: :temporary
         }) do
      {:ok, pid} -> tap(pid, &Process.monitor/1)
      {:error, {:already_started, pid}} -> pid
    end
  end

  @spec start_actor(t(), String.t(), pos_integer()) :: pid()
  def start_actor(tree, name, kind) do
    child = Supervisor.child_spec({Actor, {self(), name, kind}}, id: name)

    {:ok, pid} =
      case Map.fetch!(tree.homes, kind) do
        {^name, home, _} -> Supervisor.start_child(home, child)
        {_, _, spawned} -> DynamicSupervisor.start_child(spawned, child)
      end

    pid
  end

  @spec stop_actor(t(), String.t(), pos_integer(), pid()) :: term()
  def stop_actor(tree, name, kind, pid) do
    case Map.fetch!(tree.homes, kind) do
      {^name, home, _} ->
        with :ok <- Supervisor.terminate_child(home, name),
             do: Supervisor.delete_child(home, name)

      {_, _, spawned} ->
        DynamicSupervisor.terminate_child(spawned, pid)
    end
  end

  @spec stop(t()) :: :ok
  def stop(tree), do: Supervisor.stop(tree.root)
end

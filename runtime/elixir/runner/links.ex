defmodule Flang.Links do
  @moduledoc false
  # A keeper's links to the keepers of other nodes, over distributed Erlang.

  alias Flang.{Compiled, Keeper, Services}

  @compile {:no_warn_undefined, Compiled}

  defstruct peers: %{}, homes: %{}, patient_until: 0

  @type link :: :down | :dialling | {:up, pid(), reference()}
  @type peer :: %{names: [String.t()], link: link(), is_met: boolean(), pause: non_neg_integer()}
  @type t :: %__MODULE__{
          peers: %{node() => peer()},
          homes: %{String.t() => node()},
          patient_until: integer()
        }

  # The processes that have failed with their link, or that the keeper should look at again.
  @type news :: {:down | :look, [String.t()], t()}

  # In milliseconds: between tries, for one try, and for a node that has not been met yet.
  @pause 250
  @timeout 5000
  @patience 30_000

  # Takes the processes of each other node, in table order.
  @spec new(%{node() => [String.t()]}) :: t()
  def new(carried) do
    %__MODULE__{
      peers:
        Map.new(carried, fn {node, names} ->
          {node, %{names: names, link: :down, is_met: false, pause: 0}}
        end),
      homes: for({node, names} <- carried, name <- names, into: %{}, do: {name, node}),
      patient_until: System.monotonic_time(:millisecond) + @patience
    }
  end

  @spec program() :: binary()
  def program, do: Compiled.module_info(:md5)

  @spec alone?(t()) :: boolean()
  def alone?(links), do: links.peers == %{}

  @spec remote?(t(), String.t()) :: boolean()
  def remote?(links, name), do: is_map_key(links.homes, name)

  @spec elsewhere(t()) :: [String.t()]
  def elsewhere(links), do: Map.keys(links.homes)

  # The keeper of a remote process, or nil while it is being dialled.
  @spec reach(t(), String.t()) :: {pid() | nil, t()}
  def reach(links, name) do
    node = Map.fetch!(links.homes, name)

    case links.peers[node] do
      %{link: {:up, pid, _}} ->
        {pid, links}

      %{link: :dialling} ->
        {nil, links}

      %{link: :down, pause: pause} ->
        {nil, update(links, node, %{link: dial(node, pause), pause: @pause})}
    end
  end

  defp dial(node, pause) do
    keeper = self()

    spawn_link(fn ->
      Process.sleep(pause)
      send(keeper, {:dialled, node, greet(node, keeper)})
    end)

    :dialling
  end

  defp greet(node, keeper) do
    GenServer.call({Keeper, node}, {:greet, node(), program(), keeper}, @timeout)
  catch
    :exit, _ -> :unreachable
  end

  @spec dialled(t(), node(), {:ok, pid()} | :unreachable | :another_program) :: news()
  def dialled(links, node, answer) do
    case {links.peers[node], answer} do
      {nil, _} ->
        {:look, [], links}

      {%{link: {:up, _, _}}, _} ->
        {:look, [], links}

      {peer, {:ok, pid}} ->
        {:look, peer.names,
         update(links, node, %{link: {:up, pid, Process.monitor(pid)}, is_met: true})}

      {peer, _} ->
        if answer == :another_program,
          do: IO.puts(:stderr, "the node #{node} runs another program")

        is_early = not peer.is_met and System.monotonic_time(:millisecond) < links.patient_until
        news = if answer == :unreachable and is_early, do: :look, else: :down
        {news, peer.names, update(links, node, %{link: :down})}
    end
  end

  # Gives nil if the monitor is not that of a link.
  @spec lost(t(), reference()) :: news() | nil
  def lost(links, monitor) do
    with {node, peer} <- Enum.find(links.peers, &match?({_, %{link: {:up, _, ^monitor}}}, &1)) do
      IO.puts(:stderr, "the link to #{node} is down, and messages on their way there may be lost")
      {:down, peer.names, update(links, node, %{link: :down})}
    end
  end

  @spec post(pid(), String.t(), Services.handle()) :: :ok
  def post(keeper, name, message) do
    with :noconnect <- Process.send(keeper, {:mail, name, message}, [:noconnect]) do
      IO.puts(:stderr, "a message for «#{name}» is lost with its link")
    end
  end

  defp update(links, node, changes),
    do: %{links | peers: Map.update!(links.peers, node, &Map.merge(&1, changes))}
end

defmodule Flang.Placement do
  @moduledoc false
  # Reads a placement file, and makes this BEAM one of its nodes.

  alias Flang.{Failure, JSON, Links, Services}

  @spec join(Path.t(), String.t()) :: Links.t()
  def join(file, own) do
    outline = Services.call("outline", [])
    nodes = read(file)
    check(nodes, own, outline)
    listen(nodes[own].address)
    declared = Enum.map(outline, & &1["name"])

    Links.new(
      for {name, node} <- nodes, name != own, into: %{} do
        {erlang_name(node.address), Enum.filter(declared, &(&1 in node.processes))}
      end
    )
  end

  defp read(file) do
    with {:ok, text} <- File.read(file),
         {:ok, content} <- JSON.read(text),
         nodes when is_map(nodes) <- either(content, "узлы", "nodes") do
      Map.new(nodes, fn {name, node} -> {name, read_node(name, node)} end)
    else
      {:error, reason} -> refuse("cannot read #{file}: #{:file.format_error(reason)}")
      _ -> refuse(~s(a placement is JSON with "nodes", an object with a member for each node))
    end
  end

  defp either(object, russian, english),
    do: if(is_map(object), do: object[russian] || object[english])

  defp read_node(name, node) do
    processes = either(node, "процессы", "processes")

    if not match?([_ | _], processes) or not Enum.all?(processes, &is_binary/1) do
      refuse(~s(the node "#{name}" carries no process: it needs a list of "processes"))
    end

    with listen when is_binary(listen) <- either(node, "слушать", "listen"),
         [host, digits] <- String.split(listen, ":"),
         {:ok, ip} <- :inet.parse_ipv4strict_address(String.to_charlist(host)),
         {port, ""} when port in 1..65_535 and ip != {0, 0, 0, 0} <- Integer.parse(digits) do
      %{processes: processes, address: {ip, port}}
    else
      _ ->
        refuse(
          ~s(the node "#{name}" needs "listen", the IPv4 address and port that its peers reach it at)
        )
    end
  end

  defp check(nodes, own, outline) do
    if not is_map_key(nodes, own), do: refuse(~s(the placement has no node "#{own}"))
    placed = Enum.flat_map(Map.values(nodes), & &1.processes)
    declared = Enum.map(outline, & &1["name"])
    Enum.each(declared -- placed, &refuse("the process «#{&1}» is on no node"))
    Enum.each(placed -- declared, &refuse("«#{&1}» is placed more than once, or is no process"))
    addresses = Enum.map(Map.values(nodes), & &1.address)
    if addresses != Enum.uniq(addresses), do: refuse("two nodes listen at one address")

    with true <- map_size(nodes) > 1,
         %{"name" => name} <- Enum.find(outline, &(&1["supervisors"] == [])) do
      Failure.fail(
        "FLANG_UNCOVERED_FAILURE",
        "",
        "«#{name}» can fail with FLANG_LINK_DOWN, and has no supervisor"
      )
    end
  end

  defp erlang_name({ip, port}), do: :"flang_#{port}@#{:inet.ntoa(ip)}"

  # A hidden node is left alone when some other pair loses its link.
  defp listen({ip, port} = address) do
    Application.put_env(:kernel, :inet_dist_use_interface, ip)
    Application.put_env(:kernel, :inet_dist_listen_min, port)
    Application.put_env(:kernel, :inet_dist_listen_max, port)

    with {:error, _} <-
           :net_kernel.start(erlang_name(address), %{name_domain: :longnames, hidden: true}) do
      refuse(
        "cannot listen at #{:inet.ntoa(ip)}:#{port}; the port must be free, and epmd must be running"
      )
    end
  end

  @spec refuse(String.t()) :: no_return()
  defp refuse(message), do: Failure.fail("FLANG_PROCESS", "", message)
end

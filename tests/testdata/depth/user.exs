{:error, failure} = Depth.count(200_000)
links = Depth.links!(Depth.build!(199_999))
IO.puts("#{trunc(Depth.wide!(199_999))} #{trunc(links)} #{failure.message}")

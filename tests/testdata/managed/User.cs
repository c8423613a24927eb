// Calls two emitted libraries, and prints a line for each call.
using System;
using System.Collections.Generic;
using System.Linq;
using One;
using One.Runtime;

var fields = new Dictionary<string, object?> { ["x"] = "y" };
object[] results =
[
    Api.Shout(Api.Counter()),
    Api.Aliases([1, 2])[1].SequenceEqual([1, 2, 7]),
    Api.Deep(249_000, Api.DefaultLimits with { Depth = 250_000 }) == 249_000,
    Api.Lean(1, new Api.Leaf()) == new Api.Node(new Api.Leaf(), 1),
    Api.New(new Api.Optional(1, true, MayBe<double>.Of(2))) == 3,
    Api.Serve(new Api.Runner(Api.FunctionFromNumberToNumber.Negate(), [[]])) == -1,
    Api.Init([1.0, null, fields], fields)
        && Api.Init([new object[] { 1.0 }], new[] { 1.0 })
        && Api.Init([fields], new Dictionary<string, string> { ["x"] = "y" }),
    Api.Wide(ulong.MaxValue)[0],
    Two.Api.WaitU000aBDeprecatedU() == "\r\n\\u000a \\\u202e */ \" \0 \u0085 \u2028 😀",
    CodeOf(() => Api.Count(1.5, "")),
    CodeOf(() => Api.Count(1, "\ud800")),
    CodeOf(() => Api.Lean(1, null!)),
    CodeOf(() => Api.Lean(1, new Api.Node(new Api.Leaf(), -1))),
    CodeOf(() => Api.Init([1], null)),
    CodeOf(() => Api.Unused(0)),
    CodeOf(() => Api.Deep(200_000)),
    CodeOf(() => Api.Lean(1_100_000, new Api.Leaf())),
    CodeOf(() => Api.DeepValues(1_100_000)),
];
foreach (var result in results)
{
    Console.WriteLine(result is true ? "true" : result);
}

static string CodeOf(Action call)
{
    try
    {
        call();
        return "no failure";
    }
    catch (FlangException failure)
    {
        return failure.Code;
    }
}

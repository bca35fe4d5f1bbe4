// Flies in a circle for three seconds with the C# kit, and prints what it would draw. In the kit's folder:
//
//     mcs -unsafe -langversion:7.2 -out:Orrery/fly.exe Fly.cs Orrery/*.cs && mono Orrery/fly.exe 127.0.0.1 7777
using System;
using System.Threading;
using Orrery;

static class Fly {
    static int Main(string[] args) {
        string host = args.Length > 0 ? args[0] : "127.0.0.1";
        int port = args.Length > 1 ? int.Parse(args[1]) : 7777;
        using (var client = new OrreryClient(host, port, new OrrcOptions { Name = "Ada" })) {
            for (int frame = 0; frame < 180 && client.State != OrreryState.Refused; Thread.Sleep(16)) {
                // In an engine, the rest of this loop is the body of Update or _Process.
                double angle = frame / 60.0;
                client.Steer(Math.Cos(angle), Math.Sin(angle), angle, Orrc.Fire);
                if (!client.Update(out OrrcView view) || view.Ship == null) continue;
                foreach (OrrcLine line in view.Lines) Console.WriteLine($"{line.Name}: {line.Text}");
                if (frame++ % 30 > 0) continue;
                OrrcEntity ship = view.Ship.Value;
                string how = view.Predicted ? "predicted" : "as last heard";
                Console.WriteLine($"tick {view.Tick:F1}: at {ship.X:F0}, {ship.Y:F0} among {view.Entities.Length} things, {how}");
            }
            if (client.State == OrreryState.Refused) {
                Console.Error.WriteLine(client.ErrorMessage);
                return 1;
            }
            client.Leave();
            return 0;
        }
    }
}

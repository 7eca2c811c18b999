// Loads XMI files in real EMF. Each line of standard input has tab-separated paths: metamodels, then the XMI files of
// one object model. For each it prints one line: "ok", "differs" if EMF would save other bytes, or the errors.
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.emf.common.util.Diagnostic;
import org.eclipse.emf.common.util.URI;
import org.eclipse.emf.ecore.EModelElement;
import org.eclipse.emf.ecore.EObject;
import org.eclipse.emf.ecore.EPackage;
import org.eclipse.emf.ecore.EcorePackage;
import org.eclipse.emf.ecore.resource.Resource;
import org.eclipse.emf.ecore.resource.ResourceSet;
import org.eclipse.emf.ecore.resource.impl.FileURIHandlerImpl;
import org.eclipse.emf.ecore.resource.impl.ResourceSetImpl;
import org.eclipse.emf.ecore.util.Diagnostician;
import org.eclipse.emf.ecore.util.EcoreUtil;
import org.eclipse.emf.ecore.xmi.impl.XMIResourceFactoryImpl;

public class Check {
  public static void main(String[] arguments) throws IOException {
    EcorePackage.eINSTANCE.eClass();
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = input.readLine()) != null; ) {
      try {
        System.out.println(check(line.split("\t")).replace('\n', ' '));
      } catch (RuntimeException error) {
        System.out.println(error.toString().replace('\n', ' '));
      }
    }
  }

  static String check(String[] paths) throws IOException {
    ResourceSet set = new ResourceSetImpl();
    set.getResourceFactoryRegistry().getExtensionToFactoryMap().put("*", new XMIResourceFactoryImpl());
    // EMF would otherwise try to download an unknown namespace.
    set.getURIConverter().getURIHandlers().removeIf(handler -> !(handler instanceof FileURIHandlerImpl));
    List<Resource> models = new ArrayList<>();
    for (String path : paths) {
      Resource resource = set.getResource(URI.createFileURI(path), true);
      if (path.endsWith(".ecore")) {
        register(set, resource);
      } else {
        models.add(resource);
      }
    }
    EcoreUtil.resolveAll(set);
    List<String> errors = new ArrayList<>();
    for (Resource model : models) {
      for (EObject root : model.getContents()) {
        for (Diagnostic found : Diagnostician.INSTANCE.validate(root).getChildren()) errors.add(found.getMessage());
      }
    }
    if (!errors.isEmpty()) return String.join("; ", errors);
    for (Resource model : models) {
      ByteArrayOutputStream saved = new ByteArrayOutputStream();
      model.save(saved, null);
      String ours = Files.readString(Path.of(model.getURI().toFileString())).replaceAll("(?s)<!--.*?-->\n", "");
      String theirs = saved.toString(StandardCharsets.UTF_8);
      if (!ours.equals(theirs)) return "differs: " + theirs;
    }
    return "ok";
  }

  // As ATL does, a package without a URI goes by its name.
  static String uriOf(EPackage each) {
    if (each.getNsURI() == null) each.setNsURI(each.getName());
    return each.getNsURI();
  }

  // Annotations go, since they would have EMF ask for Eclipse OCL, which Debian does not have.
  static void register(ResourceSet set, Resource metamodel) {
    List<EObject> elements = new ArrayList<>();
    metamodel.getAllContents().forEachRemaining(elements::add);
    for (EObject element : elements) {
      if (element instanceof EModelElement annotated) annotated.getEAnnotations().clear();
      if (element instanceof EPackage each) set.getPackageRegistry().put(uriOf(each), each);
    }
  }
}
